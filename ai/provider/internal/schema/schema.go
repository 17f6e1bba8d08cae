// Package schema mends the JSON Schemas of tools that others wrote.
//
// A provider that dislikes one tool's schema refuses the whole request, and so
// every request. No change here makes a schema stricter, and the tool still
// checks its arguments against its own.
package schema

import (
	"bytes"
	"encoding/json"
	"slices"
	"sync"

	"github.com/tau/tau/internal/base/jsonx"
)

// Dialect names the rules that only some protocols have.
type Dialect struct {
	// NoConst asks for an "enum" of one value in place of "const", which Gemini does not know.
	NoConst bool
}

const (
	// maxDepth keeps the work linear. Schemas that lie deeper are sent as they are.
	maxDepth  = 32
	maxCached = 4096
	anything  = "{}"
)

// Cache keeps mended schemas, since each request has the same ones. The zero
// value is ready, and it is safe for concurrent use.
type Cache struct {
	mu     sync.Mutex
	mended map[key]json.RawMessage
}

type key struct {
	schema  string
	dialect Dialect
}

// Mend returns the schema of a tool's parameters as providers accept it.
func (c *Cache) Mend(schema json.RawMessage, dialect Dialect) json.RawMessage {
	c.mu.Lock()
	defer c.mu.Unlock()
	if mended, ok := c.mended[key{string(schema), dialect}]; ok {
		return mended
	}
	if c.mended == nil || len(c.mended) >= maxCached {
		c.mended = map[key]json.RawMessage{}
	}
	mended := plainObject(parse(dialect.mend(schema, 0)))
	c.mended[key{string(schema), dialect}] = mended
	return mended
}

// plainObject makes the top of a schema an object with properties, as the APIs
// demand. They refuse alternatives there, so the object gets the properties of all.
func plainObject(top object) json.RawMessage {
	properties := parse(top.get("properties"))
	own := map[string]bool{}
	for _, property := range properties {
		own[property.name] = true
	}
	choices := map[string][]json.RawMessage{}
	for _, alternative := range slices.Concat(list(top.get("allOf")), list(top.get("anyOf")), list(top.get("oneOf"))) {
		for _, property := range parse(parse(alternative).get("properties")) {
			if !own[property.name] && choices[property.name] == nil {
				properties = append(properties, property)
			}
			choices[property.name] = append(choices[property.name], property.value)
		}
	}
	for i, property := range properties {
		if !own[property.name] {
			properties[i].value = anyOf(choices[property.name])
		}
	}
	top.remove("allOf", "anyOf", "oneOf", "not", "enum", "const")
	top.set("type", json.RawMessage(`"object"`))
	top.set("properties", properties.encode())
	return top.encode()
}

// anyOf returns a schema that allows what one of the choices does.
func anyOf(choices []json.RawMessage) json.RawMessage {
	seen := map[string]bool{}
	choices = slices.DeleteFunc(choices, func(choice json.RawMessage) bool {
		again := seen[string(choice)]
		seen[string(choice)] = true
		return again
	})
	if len(choices) == 1 {
		return choices[0]
	}
	return object{{"anyOf", jsonx.Must(choices)}}.encode()
}

// mend visits only the places that hold schemas, so that a default or a property named "items" is left alone.
func (d Dialect) mend(schema json.RawMessage, depth int) json.RawMessage {
	switch {
	case depth > maxDepth || kind(schema) == 'f':
		return schema
	case kind(schema) == '"' && isTypeName(schema):
		schema = object{{"type", schema}}.encode()
	case kind(schema) != '{': // "true", which Ollama cannot read, or PHP's empty object, []
		return json.RawMessage(anything)
	}
	node := slices.DeleteFunc(parse(schema), isMalformed)
	mendArray(&node)
	mendBound(&node, "exclusiveMinimum", "minimum")
	mendBound(&node, "exclusiveMaximum", "maximum")
	if value := node.get("const"); d.NoConst && value != nil {
		node.remove("const")
		if k := kind(value); k == '"' || k == '0' { // Gemini's enums take nothing else
			node.set("enum", jsonx.Must([]json.RawMessage{value}))
		}
	}
	for i := range node {
		node[i].value = d.mendInside(node[i], depth+1)
	}
	return node.encode()
}

func (d Dialect) mendInside(m member, depth int) json.RawMessage {
	switch m.name {
	case "properties", "patternProperties", "dependentSchemas", "$defs", "definitions":
		named := parse(m.value)
		for i := range named {
			named[i].value = d.mend(named[i].value, depth)
		}
		return named.encode()
	case "allOf", "anyOf", "oneOf", "prefixItems":
		schemas := list(m.value)
		for i := range schemas {
			schemas[i] = d.mend(schemas[i], depth)
		}
		return jsonx.Must(schemas)
	case "additionalProperties":
		if kind(m.value) != 't' {
			return d.mend(m.value, depth)
		}
	case "items", "contains", "propertyNames", "not", "if", "then", "else":
		return d.mend(m.value, depth)
	}
	return m.value
}

func isTypeName(value json.RawMessage) bool {
	return slices.Contains([]string{`"string"`, `"number"`, `"integer"`, `"boolean"`, `"object"`, `"array"`, `"null"`}, string(value))
}

// isMalformed finds what is not valid in JSON Schema 2020-12, against which Anthropic and OpenAI check.
func isMalformed(m member) bool {
	switch m.name {
	case "default", "const":
		return false
	case "required": // draft 3 had true or false here
		return kind(m.value) != '['
	case "allOf", "anyOf", "oneOf", "prefixItems":
		return len(list(m.value)) == 0
	case "type":
		return kind(m.value) != '[' && !isTypeName(m.value)
	}
	return kind(m.value) == 'n'
}

// mendArray gives an array one schema for its items. OpenAI and Gemini refuse an array without, and a tuple's list of them.
func mendArray(node *object) {
	items := node.get("items")
	if tuple := list(items); len(tuple) > 0 {
		if rest := node.get("additionalItems"); kind(rest) == '{' {
			tuple = append(tuple, rest)
		}
		node.remove("additionalItems")
		node.set("items", anyOf(tuple))
	} else if items == nil && bytes.Contains(node.get("type"), []byte(`"array"`)) {
		node.set("items", json.RawMessage(anything))
	}
}

// mendBound rewrites draft 4's exclusive bounds, which were switches beside the inclusive ones.
func mendBound(node *object, exclusive, inclusive string) {
	switch k := kind(node.get(exclusive)); {
	case k == 't' && node.get(inclusive) != nil:
		node.set(exclusive, node.get(inclusive))
		node.remove(inclusive)
	case k == 't' || k == 'f':
		node.remove(exclusive)
	}
}
