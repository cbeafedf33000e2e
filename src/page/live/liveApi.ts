import type { LiveApi } from '../../protocol/liveApi';
import { takeCopied, watchCopy } from './copy';
import { cursorAt } from './cursor';
import { focusedField } from './focusedField';
import { endPaste, preparePaste } from './paste';
import { answerPicker, isPickerOpen, openPicker } from './picker';

function describeFocus(): ReturnType<LiveApi['describeFocus']> {
  watchCopy();
  return { field: focusedField(), picker: openPicker() };
}

export const liveApi: LiveApi = {
  cursorAt,
  describeFocus,
  isPickerOpen,
  answerPicker,
  watchCopy,
  takeCopied,
  preparePaste,
  endPaste,
};
