import type { ErrandApi } from '../../protocol/errandApi';
import { blankDocument } from './blankDocument';
import { sendRequest } from './sendRequest';
import { showValue } from './showValue';
import { changeStorage, readStorage } from './webStorage';

// The caller declares this variable. An export would go through built-ins, which the page may have replaced.
declare const errands: { api: ErrandApi };

errands.api = { showValue, readStorage, changeStorage, sendRequest, blankDocument };
