import * as z from 'zod';
import type { AuditVerdict } from './audit';
import { ANSWERS } from './approvals';
import { TREE_STEPS } from './elementApi';
import type { Box } from './pageApi';
import type { ElementBrief, PointedElement } from './uiElements';
import { personInputSchema } from './uiInput';
import { SNAPSHOT_SCOPES, type MessageDetails, type RequestDetails, type SnapshotPreview } from './uiViews';

export const tabKeySchema = z.strictObject({ session: z.string(), tab: z.string() });

/** Names one tab among all sessions. */
export type TabKey = z.output<typeof tabKeySchema>;

const tabKey = tabKeySchema.shape;
const elementKey = z.strictObject({ frame: z.string(), handle: z.int() });

/** The input of each of the panel's commands. The commands and the UI both take their types from here. */
export const PANEL_INPUTS = {
  panel_open_session: { profile: z.string().optional() },
  panel_attach: { address: z.string().trim().min(1) },
  panel_detach: {},
  panel_close_session: { session: z.string() },
  panel_cdp_url: { session: z.string() },
  panel_debug_url: tabKey,
  panel_delete_profile: { profile: z.string() },
  panel_screenshot: tabKey,
  panel_markdown: tabKey,
  panel_open_tab: { session: z.string().optional() },
  panel_close_tab: tabKey,
  /** `isRetry`: the address is the tab's own, which a page may have chosen. */
  panel_navigate: { ...tabKey, url: z.string(), isRetry: z.boolean().optional() },
  panel_history: { ...tabKey, action: z.enum(['back', 'forward', 'reload', 'stop']) },
  panel_dialog: { ...tabKey, accept: z.boolean(), promptText: z.string().optional() },
  panel_device: { ...tabKey, device: z.string().max(100).optional(), viewport: z.string().max(100).optional() },
  panel_pick: { ...tabKey, value: z.string().max(100) },
  panel_file_part: { ...tabKey, batch: z.string(), index: z.int().min(0), name: z.string(), base64: z.base64() },
  panel_give_files: {
    ...tabKey,
    batch: z.string(),
    totalBytes: z.int(),
    dropAt: z.strictObject({ x: z.number(), y: z.number() }).optional(),
  },
  panel_control: { ...tabKey, action: z.enum(['takeOver', 'handBack', 'decline', 'dismissNote']) },
  panel_approval: { card: z.string(), action: z.enum(ANSWERS) },
  panel_server: { url: z.string(), action: z.enum(['allow', 'deny']) },
  panel_locate: { ...tabKey, spot: z.union([z.string(), z.strictObject({ frame: z.string(), line: z.int() })]) },
  panel_point_at: {
    ...tabKey,
    at: z.union([
      z.strictObject({ x: z.number(), y: z.number() }),
      z.strictObject({ from: elementKey, step: z.enum(TREE_STEPS) }),
    ]),
  },
  panel_element: { ...tabKey, key: elementKey },
  panel_snapshot: { ...tabKey, scope: z.enum(SNAPSHOT_SCOPES) },
  panel_message: { ...tabKey, id: z.int() },
  panel_request: { ...tabKey, id: z.int() },
  panel_curl: { ...tabKey, id: z.int() },
  panel_har: { ...tabKey, ids: z.array(z.int()), withBodies: z.boolean(), withCredentials: z.boolean() },
  panel_input: { ...tabKey, events: z.array(personInputSchema) },
  stop_agents: {},
  resume_agents: {},
  audit_verify: {},
};

export type PanelCommand = keyof typeof PANEL_INPUTS;
export type PanelInput<Name extends PanelCommand> = z.input<z.ZodObject<(typeof PANEL_INPUTS)[Name]>>;

interface PanelResults {
  panel_locate: { box?: Box | undefined };
  panel_point_at: { element?: PointedElement | undefined };
  panel_element: { brief: ElementBrief };
  panel_open_session: TabKey;
  panel_cdp_url: { cdpUrl: string };
  panel_debug_url: { cdpUrl: string };
  panel_screenshot: { base64: string };
  panel_markdown: { markdown: string };
  panel_snapshot: { preview: SnapshotPreview };
  panel_message: { details: MessageDetails };
  panel_request: { details: RequestDetails };
  panel_curl: { command: string };
  panel_har: { har: string };
  panel_open_tab: TabKey;
  audit_verify: AuditVerdict;
}

export type PanelResult<Name extends PanelCommand> = Name extends keyof PanelResults ? PanelResults[Name] : undefined;
