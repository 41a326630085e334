import { render } from 'preact';
import { App } from './app';
import { keepFocusNearby } from './focus';
import { ignoreRepeatedPresses } from './press';
import { guardEditedRecipes } from './recipe-edit';
import { takeTokenFromAddress } from './token';

ignoreRepeatedPresses();
keepFocusNearby();
guardEditedRecipes();
takeTokenFromAddress();
addEventListener('hashchange', takeTokenFromAddress);
render(<App />, document.body);
