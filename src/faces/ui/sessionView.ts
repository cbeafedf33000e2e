import { controlView } from '../../browser/control/controlView';
import { pausedTabOf } from '../../browser/debuggerPause';
import type { Emulation } from '../../browser/emulation/emulation';
import { refusalShownBy } from '../../browser/pageRequest';
import type { Session } from '../../browser/session';
import type { Tab } from '../../browser/tab';
import { UnlistedHostError } from '../../egress/refusals';
import { formatEndpoint } from '../../policy/urls';
import type { ScreenView } from '../../protocol/uiLive';
import type { RefusalView, SessionView, TabView } from '../../protocol/uiMessages';

/** A page chooses these texts, and they are sent again at every change. */
const MAX_TITLE_CHARS = 300;
const MAX_TEXT_CHARS = 8192;

export function sessionView({ id, creator, profile, browser, tabs }: Session): SessionView {
  return { id, createdBy: creator.name, profile: browser.shared ? 'your browser' : profile, tabs: tabs.map(tabView) };
}

function tabView(tab: Tab): TabView {
  const { id, url, title, load, emulation, dialog } = tab;
  return {
    id,
    url: url.slice(0, MAX_TEXT_CHARS),
    title: title.slice(0, MAX_TITLE_CHARS),
    isLoading: !load.hasReached('load'),
    isPaused: pausedTabOf(tab) !== undefined,
    control: controlView(tab),
    screen: screenView(emulation),
    refusal: refusalView(tab),
    dialog: dialog && {
      type: dialog.type,
      message: dialog.message.slice(0, MAX_TEXT_CHARS),
      defaultPrompt: dialog.defaultPrompt ?? '',
    },
  };
}

function refusalView(tab: Tab): RefusalView | undefined {
  const refusal = refusalShownBy(tab);
  const isAskable = refusal instanceof UnlistedHostError && refusal.asking !== undefined;
  return (
    refusal && { message: refusal.message, askableServer: isAskable ? formatEndpoint(refusal.endpoint) : undefined }
  );
}

function screenView({ settings, viewport }: Emulation): ScreenView {
  const { device } = settings;
  return {
    device: device?.name,
    viewport,
    isDefault: !device && !settings.viewport,
    hasTouch: device?.hasTouch ?? false,
  };
}
