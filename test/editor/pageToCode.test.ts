import { describe } from 'vitest';
import { pickerStory } from '../element/pickerStory';
import { problemsStory } from '../locate/problemsStory';
import { debuggerStory } from './debuggerStory';
import { useShopWindow } from './shopWindow';

// An editor takes long to start, so these stories share a window, and run in order.
useShopWindow();

describe('the picker', pickerStory);
describe('faults', problemsStory);
describe('the debugger', debuggerStory);
