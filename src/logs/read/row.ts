import type { Option } from '../../model/question.ts';

/** All that sampling needs of one log line, as a few integers. The line itself is read again if it is drawn. */
export type Row = Int32Array;

export const ID_HIGH = 0;
export const ID_LOW = 1;
/** The line's place in the seeded random order. */
export const RANK = 2;
export const LIKENESS = 3;
export const FLAGS = 4;
/** Where the line is: its block, its offset there and its length. */
export const PLACE = 5;
/** Likewise for the line that has its `error`. */
export const ERROR_PLACE = 8;
export const PLACE_WIDTH = 3;
/** From here, one integer per question: the decision, `actual`, and whether it was a near-tie. */
export const QUESTIONS = 11;

export const HAS_STATE = 1;
export const HAS_ANSWERS = 2;
export const HAS_ERROR = 4;
/** A failed attempt that the caller may have tried again. */
export const RETRYABLE = 8;

export const ACTUAL_BITS = 0xff00;
const NEAR_TIE = 0x10000;

export function setDecision(row: Row, question: number, option: Option, isNearTie: boolean): void {
  row[QUESTIONS + question] = (row[QUESTIONS + question]! & ACTUAL_BITS) | (option + 1) | (isNearTie ? NEAR_TIE : 0);
}

export function setActual(row: Row, question: number, option: Option): void {
  row[QUESTIONS + question] = (row[QUESTIONS + question]! & ~ACTUAL_BITS) | ((option + 1) << 8);
}

/** -1 where there is none. */
export const decisionIn = (row: Row, question: number): Option => (row[QUESTIONS + question]! & 0xff) - 1;
export const actualIn = (row: Row, question: number): Option => ((row[QUESTIONS + question]! & ACTUAL_BITS) >> 8) - 1;

/** The best guess at a line's true class. */
export function classIn(row: Row, question: number): Option {
  const actual = actualIn(row, question);
  return actual < 0 ? decisionIn(row, question) : actual;
}

export const isNearTieIn = (row: Row, question: number): boolean => (row[QUESTIONS + question]! & NEAR_TIE) !== 0;
