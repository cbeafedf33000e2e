import { instructsAgent } from '../policy/instructionPhrases';
import { redactorFor } from '../policy/redaction/redactor';
import type { Options } from '../protocol/options';
import { steadyPart } from '../protocol/volatileText';

/** V8 compiles a pattern when it is first used, again when it is next used, and apart for text past Latin-1. */
const SAMPLES = ['Page', 'Page', 'Page…', 'Page…'];

/** Every reply passes through some large patterns. Compiling them while a browser starts spares its first reply that. */
export function compilePatterns(options: Options): void {
  for (const sample of SAMPLES) {
    redactorFor(options).text(sample);
    instructsAgent(sample);
    steadyPart(sample);
  }
}
