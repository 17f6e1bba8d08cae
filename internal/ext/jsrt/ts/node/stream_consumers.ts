import { type Binary, concat, toBytes } from "../util/bytes.ts";
import { wrap } from "./buffer.ts";

type Source = AsyncIterable<string | Binary>;

export const bytes = async (source: Source) => concat(await Array.fromAsync(source, (chunk) => toBytes(chunk)));
export const buffer = async (source: Source) => wrap(await bytes(source));
export const arrayBuffer = async (source: Source) => (await bytes(source)).slice().buffer;
export const text = async (source: Source) => new TextDecoder().decode(await bytes(source));
export const json = async (source: Source): Promise<unknown> => JSON.parse(await text(source));
export const blob = async (source: Source) => new Blob([(await bytes(source)).slice()]);
