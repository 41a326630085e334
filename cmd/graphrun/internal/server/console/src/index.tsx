import { render } from 'preact';
import { App } from './app';
import { ignoreRepeatedPresses } from './press';
import { takeTokenFromAddress } from './token';

ignoreRepeatedPresses();
takeTokenFromAddress();
addEventListener('hashchange', takeTokenFromAddress);
render(<App />, document.body);
