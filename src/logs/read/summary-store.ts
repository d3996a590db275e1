import { getOrCreate } from '../../text/lists.ts';
import type { CallSummary } from './call.ts';
import type { SummaryPacking } from './packing.ts';
import { reusingReader, type Spool } from './spool.ts';

export const PARTITIONS = 256;
const PAGE_BYTES = 32 * 1024;

interface Partition {
  page: DataView;
  filled: number;
  /** Where its earlier pages are in the spool. */
  stored: number[];
}

/** Summaries on disk, partitioned by a hash, so that a join or a grouping needs only one partition in memory at a time. */
export class SummaryStore {
  readonly #partitions = new Map<number, Partition>();
  readonly #readPage = reusingReader();
  readonly #pageBytes: number;

  constructor(
    private readonly packing: SummaryPacking,
    private readonly spool: Spool,
  ) {
    this.#pageBytes = packing.rowBytes * Math.ceil(PAGE_BYTES / packing.rowBytes);
  }

  readonly #newPartition = (): Partition => ({
    page: new DataView(new ArrayBuffer(this.#pageBytes)),
    filled: 0,
    stored: [],
  });

  add(rows: DataView, row: number, hash: number): void {
    const partition = getOrCreate(this.#partitions, hash & (PARTITIONS - 1), this.#newPartition);
    const { page, filled } = partition;
    for (let at = 0; at < this.packing.rowBytes; at += 4) page.setInt32(filled + at, rows.getInt32(row + at));
    partition.filled += this.packing.rowBytes;
    if (partition.filled < this.#pageBytes) return;
    partition.stored.push(this.spool.size);
    this.spool.append(page);
    partition.filled = 0;
  }

  /** Visits a partition's summaries in the order that they were added. */
  each(number: number, visit: (summary: CallSummary) => void): void {
    const partition = this.#partitions.get(number);
    if (!partition) return;
    const visitPage = (page: DataView, length: number): void => {
      for (let row = 0; row < length; row += this.packing.rowBytes) visit(this.packing.unpack(page, row));
    };
    for (const start of partition.stored) {
      const { buffer, byteOffset, length } = this.#readPage(this.spool.fd, start, this.#pageBytes);
      visitPage(new DataView(buffer, byteOffset, length), length);
    }
    visitPage(partition.page, partition.filled);
  }
}
