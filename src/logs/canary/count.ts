import { TrafficCounter } from '../../analysis/canary/counter.ts';
import type { CallSummary } from '../read/call.ts';
import type { Logs } from '../read/logs.ts';
import { Spool } from '../read/spool.ts';
import { PARTITIONS, SummaryStore } from '../read/summary-store.ts';

export interface CountedTraffic {
  counter: TrafficCounter<CallSummary>;
  /** Calls that belong to neither period, since their time cannot be read. */
  undated: number;
  /** Ids with an `actual` or an `error` but no call. */
  unmatched: number;
}

/** Calls that may have near-duplicates are brought together on disk, so that few groups are in memory at a time. */
export function countTraffic(logs: Logs, suiteDir: string): CountedTraffic {
  const { packing, templates, schema } = logs;
  const counter = new TrafficCounter<CallSummary>(schema.questions);
  const spool = new Spool(suiteDir);
  const stores = { template: new SummaryStore(packing, spool), likeness: new SummaryStore(packing, spool) };
  const bytes = new Uint8Array(packing.rowBytes);
  const row = new DataView(bytes.buffer);

  function store(call: CallSummary, key: keyof typeof stores): void {
    bytes.fill(0);
    packing.pack(call, row, 0);
    stores[key].add(row, 0, call[key]);
  }

  try {
    let undated = 0;
    const unmatched = logs.eachCall((call) => {
      if (!call.period) undated++;
      else if (templates.mayRepeat(call.template)) store(call, 'template');
      else counter.addSingle(call, call.period);
    });
    for (let partition = 0; partition < PARTITIONS; partition++) {
      const split = counter.addGroups((visit) => stores.template.each(partition, visit), 'template');
      if (split.size > 0)
        stores.template.each(partition, (call) => split.has(call.template) && store(call, 'likeness'));
    }
    for (let partition = 0; partition < PARTITIONS; partition++)
      counter.addGroups((visit) => stores.likeness.each(partition, visit), 'likeness');
    return { counter, undated, unmatched };
  } finally {
    spool.close();
  }
}
