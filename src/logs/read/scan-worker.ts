import { parentPort, workerData } from 'node:worker_threads';
import { type ScanJob, scanBlock } from './scan.ts';

parentPort?.on('message', (job: ScanJob) => {
  const scanned = scanBlock(workerData, job);
  parentPort?.postMessage(scanned, [scanned.rows.buffer]);
});
