import { deepEqual, looselyEqual } from "../util/equal.ts";
import { inspect } from "../util/inspect.ts";

type Message = string | Error | undefined;

interface Failure {
	message?: Message;
	actual?: unknown;
	expected?: unknown;
	operator: string;
}

class AssertionError extends Error {
	override name = "AssertionError";
	readonly code = "ERR_ASSERTION";

	constructor({ message, actual, expected, operator }: Failure) {
		super(String(message ?? `${inspect(actual)} ${operator} ${inspect(expected)}`));
		Object.assign(this, { actual, expected, operator, generatedMessage: message === undefined });
	}
}

function check(holds: unknown, failure: Failure): void {
	if (!holds) throw failure.message instanceof Error ? failure.message : new AssertionError(failure);
}

function comparison<E>(operator: string, holds: (actual: never, expected: E) => boolean) {
	return (actual: unknown, expected: E, message?: Message) =>
		check(holds(actual as never, expected), { actual, expected, message, operator });
}

/** Whether a thrown value is what a class, pattern, function or object describes. */
function fits(thrown: unknown, expected: unknown): boolean {
	if (expected instanceof RegExp) return expected.test(String(thrown));
	if (typeof expected === "function") {
		if (expected.prototype && thrown instanceof expected) return true;
		return !(expected === Error || expected.prototype instanceof Error) && expected(thrown) === true;
	}
	if (typeof expected !== "object" || !expected) return true;
	return [...Object.keys(expected), ...(expected instanceof Error ? ["name", "message"] : [])].every((key) => {
		const [actual, wanted] = [Object(thrown)[key], Reflect.get(expected, key)];
		return wanted instanceof RegExp && typeof actual === "string"
			? wanted.test(actual)
			: deepEqual(actual, wanted, true);
	});
}

function throws(action: () => unknown, expected?: unknown, message?: Message): void {
	try {
		action();
	} catch (actual) {
		check(fits(actual, expected), { actual, expected, message, operator: "throws" });
		return;
	}
	check(false, { message: message ?? "Missing expected exception.", operator: "throws" });
}

type Attempt = Promise<unknown> | (() => Promise<unknown>);

/** Waits for an attempt, and returns a function that ends as it did. */
function replay(attempt: Attempt): Promise<() => unknown> {
	return (typeof attempt === "function" ? attempt() : attempt).then(
		(value) => () => value,
		(error) => () => {
			throw error;
		},
	);
}

function doesNotThrow(action: () => unknown): void {
	try {
		action();
	} catch (actual) {
		check(false, { actual, message: `Got unwanted exception: ${actual}`, operator: "doesNotThrow" });
	}
}

const ok = (actual: unknown, message?: Message) => check(actual, { actual, expected: true, message, operator: "==" });

const shared = {
	AssertionError,
	ok,
	throws,
	doesNotThrow,
	rejects: async (attempt: Attempt, expected?: unknown, message?: Message) =>
		throws(await replay(attempt), expected, message),
	doesNotReject: async (attempt: Attempt) => doesNotThrow(await replay(attempt)),
	fail: (message: Message = "Failed") => check(false, { message, operator: "fail" }),
	ifError: (actual: unknown) =>
		check(actual === null || actual === undefined, { actual, expected: null, operator: "ifError" }),
	strictEqual: comparison("strictEqual", Object.is),
	notStrictEqual: comparison("notStrictEqual", (a, b) => !Object.is(a, b)),
	deepStrictEqual: comparison("deepStrictEqual", (a, b) => deepEqual(a, b, true)),
	notDeepStrictEqual: comparison("notDeepStrictEqual", (a, b) => !deepEqual(a, b, true)),
	match: comparison("match", (text: string, pattern: RegExp) => pattern.test(text)),
	doesNotMatch: comparison("doesNotMatch", (text: string, pattern: RegExp) => !pattern.test(text)),
};

export const strict = Object.assign(ok.bind(undefined), shared, {
	equal: shared.strictEqual,
	notEqual: shared.notStrictEqual,
	deepEqual: shared.deepStrictEqual,
	notDeepEqual: shared.notDeepStrictEqual,
});
Object.assign(strict, { strict });

export default Object.assign(ok, shared, {
	strict,
	equal: comparison("==", looselyEqual),
	notEqual: comparison("!=", (a, b) => !looselyEqual(a, b)),
	deepEqual: comparison("deepEqual", (a, b) => deepEqual(a, b, false)),
	notDeepEqual: comparison("notDeepEqual", (a, b) => !deepEqual(a, b, false)),
});
