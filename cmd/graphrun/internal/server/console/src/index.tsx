import { render } from 'preact';
import { App } from './app';
import { ignoreRepeatedPresses } from './press';
import { guardEditedRecipes } from './recipe-edit';
import { takeTokenFromAddress } from './token';

ignoreRepeatedPresses();
guardEditedRecipes();
takeTokenFromAddress();
addEventListener('hashchange', takeTokenFromAddress);
render(<App />, document.body);
