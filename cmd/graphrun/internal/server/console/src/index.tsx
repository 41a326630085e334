import { render } from 'preact';
import { App } from './app';
import { takeTokenFromAddress } from './token';

takeTokenFromAddress();
addEventListener('hashchange', takeTokenFromAddress);
render(<App />, document.body);
