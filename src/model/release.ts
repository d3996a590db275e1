import type { Message } from './message.ts';
import type { Run } from './run.ts';

export const RECORD_SECTIONS = ['changed', 'won', 'lost', 'cases', 'review', 'figures'] as const;
export type RecordSection = (typeof RECORD_SECTIONS)[number];

/** The decision to release, as the changelog tells it. */
export interface Release {
  release: string;
  parents: string[];
  date: string;
  /** What the gate said when this was accepted. */
  verdict: string;
  forced: boolean;
  reason: string | null;
  model: string | null;
  costChange: number;
  record: Record<RecordSection, Message[]>;
}

export interface Baseline extends Release, Run {}

/** A record with each of its entries converted. */
export function mapRecord<From, To>(
  record: Record<RecordSection, From[]>,
  convert: (entry: From) => To,
): Record<RecordSection, To[]> {
  const sections = RECORD_SECTIONS.map((section) => [section, record[section].map(convert)]);
  return Object.fromEntries(sections);
}
