export { ReadableStream } from "../web/readable.ts";
export { TextDecoderStream, TextEncoderStream, TransformStream, WritableStream } from "../web/writable.ts";
