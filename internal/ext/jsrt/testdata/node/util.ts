import assert from "node:assert";
import querystring from "node:querystring";
import util from "node:util";
import { failure, show } from "./show.ts";

class Point {
	x = 1;
}
const loop: any = { name: "loop" };
loop.self = loop;
const long = { first: "a".repeat(30), second: "b".repeat(30), third: [{ deep: { deeper: 1 } }] };
for (const value of [
	[1, "it's", null, undefined, -0, 2n],
	{
		"a-b": Symbol("s"),
		f() {},
		get g() {
			return 1;
		},
	},
	new Point(),
	Point,
	loop,
	long,
])
	console.log(value);
console.log(
	new Map([["k", new Set([1])]]),
	new Date(0),
	/x/g,
	Buffer.from("hi"),
	Uint8Array.of(1),
	Object.create(null),
	[[]],
	new Number(1),
);
console.log("%s=%d %i %j %O %% %s", "a", "1.5", 2.7, { b: 1 }, [1], 5, "extra", { c: "\n" });
console.group("group");
console.log("two\nlines");
console.groupEnd();

show(
	util.stripVTControlCharacters("\x1b[1;31mred\x1b[0m\x1b]8;;http://a\x07link\x1b]8;;\x07"),
	util.types.isDate(new Date()),
	util.types.isPromise({}),
);
show(
	util.isDeepStrictEqual(new Map([[{}, [1]]]), new Map([[{}, [1]]])),
	util.isDeepStrictEqual([1], ["1"]),
	util.isDeepStrictEqual(new Date(1), new Date(2)),
);
show(
	failure(() => assert.deepEqual([1], ["1"])),
	failure(() => assert.strict.equal(1, "1")),
	failure(() => assert(0)),
	failure(() => assert.throws(() => {})),
);
await assert.rejects(Promise.reject(new RangeError("far")), { name: "RangeError", message: /far/ });

const copy = structuredClone({
	loop,
	date: new Date(5),
	map: new Map([[1, new Point()]]),
	bytes: Buffer.from("a"),
	error: new TypeError("t"),
});
show(
	copy.loop.self === copy.loop,
	copy.date,
	copy.map.get(1) instanceof Point,
	copy.bytes,
	copy.error.name,
	failure(() => structuredClone(() => {})),
);

class Mine extends TypeError {
	constructor() {
		super("mine", { cause: 1 });
		Error.captureStackTrace(this, Mine);
	}
}
const mine = new Mine();
show(
	mine instanceof Mine,
	mine instanceof Error,
	mine.cause,
	mine.stack.split("\n")[0],
	Object.keys(mine),
	Error("e").constructor === Error,
);

const url = new URL("../x y?q=a+b&q=%E4%BD%A0#h", "HTTPS://me@Bücher.example:443/a/b/c");
show(
	url.href,
	url.origin,
	url.searchParams.getAll("q"),
	URL.canParse("nope"),
	failure(() => new URL("/a")),
);
url.searchParams.set("q", "1 &~");
url.port = "8080";
show(
	url,
	Object.fromEntries(new URLSearchParams({ a: "1" })),
	String(
		new URLSearchParams([
			["b", "2"],
			["a", "é"],
		]),
	),
);
url.search = "?z=9";
show([...url.searchParams], querystring.parse("a=1&a=2&b"), querystring.stringify({ a: [1, 2], b: "x y" }));
