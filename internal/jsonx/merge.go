package jsonx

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
