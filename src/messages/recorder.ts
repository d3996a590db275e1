import { type Catalogue, entry } from './entry.ts';

/** The recorder runs in production, so it loads these alone and not the whole catalogue. */
export const RECORDER = {
  'recorder.couldNotRecord': entry<{ file: string; cause: string }>({
    en: (p) => `jevreg could not record to ${p.file}: ${p.cause}`,
    zh: (p) => `jevreg 无法写入 ${p.file}：${p.cause}`,
  }),
  'recorder.diskTooSlow': {
    en: 'The disk is not keeping up, so a line was dropped.',
    zh: '磁盘写入跟不上，已丢弃一行日志。',
  },
  'recorder.unknownCompression': entry<{ encoding: string }>({
    en: (p) => `This version of Node cannot read a request body compressed with ${p.encoding}.`,
    zh: (p) => `当前版本的 Node 无法读取用 ${p.encoding} 压缩的请求体。`,
  }),
  'recorder.streamedBody': entry<{ path: string }>({
    en: (p) => `A call to ${p.path} was not logged, because its body is a stream.`,
    zh: (p) => `对 ${p.path} 的调用没有记入日志，因为它的请求体是流。`,
  }),
  'recorder.unknownBody': entry<{ path: string }>({
    en: (p) => `A call to ${p.path} was not logged, because its body does not hold one state and its questions.`,
    zh: (p) => `对 ${p.path} 的调用没有记入日志，因为请求体不是“一个 state 加若干问题”的格式。`,
  }),
  'recorder.threw': entry<{ name: string }>({
    en: (p) => `The application threw ${p.name || 'an error'}`,
    zh: (p) => `应用抛出了异常${p.name ? ` ${p.name}` : ''}`,
  }),
  'recorder.cancelled': { en: 'The call timed out or was cancelled', zh: '调用超时或被取消' },
  'recorder.connectionFailed': entry<{ errorCode?: string }>({
    en: (p) => `The connection failed${p.errorCode ? ` (${p.errorCode})` : ''}`,
    zh: (p) => `连接失败${p.errorCode ? `（${p.errorCode}）` : ''}`,
  }),
  'recorder.noAnswers': entry<{ status: number }>({
    en: (p) => `HTTP ${p.status} with no answers`,
    zh: (p) => `HTTP ${p.status}，但响应里没有回答`,
  }),
} satisfies Catalogue;
