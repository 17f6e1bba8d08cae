package main

import (
	"fmt"
	"strings"
	"testing"
)

// The expected values are what TypeBox 1.3 gives.
func TestTypeBox(t *testing.T) {
	cases := [][2]string{
		{`pair`, `{"type":"object","required":["a"],"properties":{"a":{"type":"string"},"b":{"type":"number"}},"description":"d"}`},
		{`Type.Object({})`, `{"type":"object","properties":{}}`},
		{`Type.Union([Type.Literal(1), Type.Null()])`, `{"anyOf":[{"type":"number","const":1},{"type":"null"}]}`},
		{`Type.Record(Type.String(), Type.Any())`, `{"type":"object","patternProperties":{"^.*$":{}}}`},
		{`Type.Record(Type.Enum(["a"]), Type.Boolean())`, `{"type":"object","required":["a"],"properties":{"a":{"type":"boolean"}}}`},
		{`Type.Tuple([Type.String()])`, `{"type":"array","additionalItems":false,"items":[{"type":"string"}],"minItems":1}`},
		{`[Type.Partial(pair).required, Type.Required(pair).required, Type.Omit(pair, ["a"]).properties]`, `[null,["a","b"],{"b":{"type":"number"}}]`},
		{`Type.Object({ x: Type.Optional(Type.Unsafe({ enum: [1] })) })`, `{"type":"object","properties":{"x":{"enum":[1]}}}`},
		{`[{ a: "" }, { a: "", b: undefined }, { a: 1 }, [], null].map((value) => Value.Check(pair, value))`, `[true,true,false,false,false]`},
		{`Value.Errors(Type.Array(pair), [{ b: "x" }]).map((e) => e.instancePath + " " + e.message)`, `["/0 must have required properties a","/0/b must be number"]`},
		{`Value.Convert(pair, { a: 1, b: "1.5" })`, `{"a":"1","b":1.5}`},
		{`Value.Clean(Type.Array(pair), [{ a: "", z: 1 }])`, `[{"a":""}]`},
		{`Value.Default(Type.Object({ n: Type.Number({ default: 3 }) }), {})`, `{"n":3}`},
		{`Compile(Type.Cyclic({ A: Type.Object({ next: Type.Optional(Type.Ref("A")) }) }, "A")).Check({ next: { next: 1 } })`, `false`},
	}
	script := `import Type from "typebox"; import { Value } from "@sinclair/typebox/value"; import { Compile } from "typebox/compile";
		const pair = Type.Object({ a: Type.String(), b: Type.Optional(Type.Number()) }, { description: "d" });`
	var want []string
	for _, c := range cases {
		script += fmt.Sprintf("\nconsole.log(JSON.stringify(%s));", c[0])
		want = append(want, c[1])
	}
	w := newWorld(t)
	wantPrinted(t, w.run("run", w.write("script.mts", script)), want...)
	if printed := w.fail("run", w.write("gap.ts", `import { Type } from "typebox"; Type.Script("string");`)); !strings.Contains(printed, "Type.Script") {
		t.Errorf("the error does not name what is missing:\n%s", printed)
	}
}
