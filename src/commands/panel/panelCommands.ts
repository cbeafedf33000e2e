import type { Command } from '../command';
import { panelControl } from './panelControl';
import { panelDialog, panelInput } from './panelInput';
import { panelLocate } from './panelLocate';
import { panelHistory, panelNavigate } from './panelNavigation';
import { panelCloseTab, panelOpenTab } from './panelTabs';

export const PANEL_COMMANDS: readonly Command[] = [
  panelOpenTab,
  panelCloseTab,
  panelNavigate,
  panelHistory,
  panelLocate,
  panelInput,
  panelDialog,
  panelControl,
];
