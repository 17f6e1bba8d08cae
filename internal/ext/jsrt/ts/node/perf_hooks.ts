import { now } from "../engine/loop.ts";

interface Entry {
	name: string;
	entryType: string;
	startTime: number;
	duration: number;
	detail: unknown;
}

type Moment = string | number;
type Span = { start?: Moment; end?: Moment; duration?: number; detail?: unknown };

let entries: Entry[] = [];

function record(entry: Entry): Entry {
	entries.push(entry);
	return entry;
}

function timeOf(moment: Moment): number {
	if (typeof moment === "number") return moment;
	const mark = entries.findLast(({ name, entryType }) => name === moment && entryType === "mark");
	if (!mark) throw new DOMException(`The "${moment}" performance mark has not been set`, "SyntaxError");
	return mark.startTime;
}

function measure(name: string, from?: string | Span, to?: string): Entry {
	const { start, end = to, duration, detail = null }: Span = typeof from === "object" ? from : { start: from };
	const counted = duration !== undefined && start !== undefined;
	const endTime = end !== undefined ? timeOf(end) : counted ? timeOf(start) + duration : now();
	const startTime = start !== undefined ? timeOf(start) : endTime - (duration ?? endTime);
	return record({ name, entryType: "measure", startTime, duration: endTime - startTime, detail });
}

function clear(type: string, name: string | undefined): void {
	entries = entries.filter((entry) => entry.entryType !== type || (name !== undefined && entry.name !== name));
}

const getEntries = () => entries.toSorted((a, b) => a.startTime - b.startTime);

export const performance = {
	now,
	timeOrigin: Date.now() - now(),
	mark: (name: string, { startTime = now(), detail = null }: Partial<Entry> = {}) =>
		record({ name, entryType: "mark", startTime, duration: 0, detail }),
	measure,
	clearMarks: (name?: string) => clear("mark", name),
	clearMeasures: (name?: string) => clear("measure", name),
	getEntries,
	getEntriesByType: (type: string) => getEntries().filter((entry) => entry.entryType === type),
	getEntriesByName: (name: string, type?: string) =>
		getEntries().filter((entry) => entry.name === name && (type === undefined || entry.entryType === type)),
};
