const tagOf = (value: unknown) => Object.prototype.toString.call(value).slice(8, -1);

function tagged(...tags: string[]): (value: unknown) => boolean {
	return (value) => Object(value) === value && tags.includes(tagOf(value));
}

const named = `Date RegExp Map Set WeakMap WeakSet Promise ArrayBuffer SharedArrayBuffer DataView Int8Array Uint8Array
	Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array Float32Array Float64Array BigInt64Array BigUint64Array`;
const boxes = ["Number", "String", "Boolean", "BigInt", "Symbol"];

export default {
	...Object.fromEntries(named.split(/\s+/).map((tag) => [`is${tag}`, tagged(tag)])),
	...Object.fromEntries(boxes.map((tag) => [`is${tag}Object`, tagged(tag)])),
	isBoxedPrimitive: tagged(...boxes),
	isNativeError: tagged("Error"),
	isArgumentsObject: tagged("Arguments"),
	isAnyArrayBuffer: tagged("ArrayBuffer", "SharedArrayBuffer"),
	isAsyncFunction: tagged("AsyncFunction", "AsyncGeneratorFunction"),
	isGeneratorFunction: tagged("GeneratorFunction", "AsyncGeneratorFunction"),
	isGeneratorObject: tagged("Generator", "AsyncGenerator"),
	isArrayBufferView: ArrayBuffer.isView,
	isTypedArray: (value: unknown) => ArrayBuffer.isView(value) && !(value instanceof DataView),
};
