import type { Services } from '../commands/command';
import type { Pipeline } from '../commands/pipeline';

/** What a face translates for. */
export interface Backend extends Services {
  readonly pipeline: Pipeline;
}
