package jsonx

import "slices"

// Merge lays one decoded value over another. Objects merge member by member,
// in place and at every depth; any other value replaces.
func Merge(base, over any) any {
	baseObject, ok := base.(map[string]any)
	overObject, isObject := over.(map[string]any)
	if !ok || !isObject {
		return over
	}
	for key, value := range overObject {
		baseObject[key] = Merge(baseObject[key], value)
	}
	return baseObject
}

// MergeObjects is [Merge] for JSON texts. It skips those that are empty or null.
func MergeObjects(objects ...[]byte) []byte {
	objects = slices.DeleteFunc(objects, func(object []byte) bool { return len(object) == 0 || string(object) == "null" })
	switch len(objects) {
	case 0:
		return nil
	case 1:
		return objects[0]
	}
	var merged any
	for _, object := range objects {
		var over any
		if Unmarshal(object, &over) == nil {
			merged = Merge(merged, over)
		}
	}
	return Must(merged)
}
