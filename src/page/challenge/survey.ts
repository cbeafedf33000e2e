import type { Challenge, ChallengeSurvey } from '../../protocol/challenge';
import { identify, idFor } from '../registry';
import { isTextEntry } from '../typedFields';
import { findInterstitial, findPuzzle, findUnpassedWidget, isUnknownCheck } from './botChecks';
import { findLoginDialog, findLoginPage } from './logins';
import { outlineIfSparse, type Outline } from './outline';

const MAX_FRAMES = 3;

export function surveyChallenge(): ChallengeSurvey {
  const outline = outlineIfSparse();
  const { inputs = [], frames = [] } = outline ?? {};
  return {
    challenge: outline ? challengeOfSparse(outline) : challengeOverContent(),
    isSparse: outline !== undefined,
    asksForInput: inputs.some((input) => isTextEntry(input) && input.type !== 'search' && !input.value),
    frames: frames.slice(0, MAX_FRAMES).map((frame) => idFor(frame, identify(frame))),
  };
}

function challengeOfSparse(outline: Outline): Challenge | undefined {
  const known = findInterstitial() ?? findPuzzle() ?? findUnpassedWidget();
  const kind = known ?? (isUnknownCheck(outline) ? 'unknown' : findLoginPage(outline));
  return kind && { kind, isWall: true };
}

function challengeOverContent(): Challenge | undefined {
  const wall = findPuzzle() ?? findLoginDialog();
  const kind = wall ?? findUnpassedWidget();
  return kind && { kind, isWall: wall !== undefined };
}
