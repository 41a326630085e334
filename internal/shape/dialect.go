package shape

import "slices"

// Closed rewrites a schema for services that take only closed objects and a few
// keywords. What cannot be closed becomes a string that holds JSON.
//
// With strict, every property is required. An optional one may then be null,
// unless it has a default that the model can write: services allow few such unions.
func Closed(schema any, strict bool) any {
	object := as[Object](schema)
	if isOpen(object) {
		return Object{{"type", "string"}, {"description", openDescription(object)}}
	}
	closed := Object{}
	for _, m := range withInner(object, func(inner any) any { return Closed(inner, strict) }) {
		switch m.Key {
		case "type", "enum", "description", "$ref", "items", "anyOf", "$defs":
			closed = append(closed, m)
		case "oneOf":
			closed = closed.With("anyOf", m.Value)
		case "const":
			closed = closed.With("enum", []any{m.Value})
		case "properties":
			closed = append(closed, closedProperties(object, as[Object](m.Value), strict)...)
		}
	}
	return closed
}

func openDescription(schema Object) string {
	if schema.Get("type") == "object" {
		return "a JSON object, written as a string"
	}
	return "any JSON value, written as a string"
}

// closedProperties returns the keywords of a closed object, given the original schema and its properties once closed.
func closedProperties(original, properties Object, strict bool) Object {
	required := []any{}
	for i, p := range properties {
		optional := !slices.Contains(as[[]any](original.Get("required")), any(p.Key))
		hasDefault := as[Object](as[Object](original.Get("properties")).Get(p.Key)).Get("default") != nil
		if strict && optional && !hasDefault {
			properties[i].Value = Object{{"anyOf", []any{p.Value, Object{{"type", "null"}}}}}
		}
		if strict || !optional {
			required = append(required, p.Key)
		}
	}
	return Object{{"properties", properties}, {"required", required}, {"additionalProperties", false}}
}

// Explicit rewrites a schema for servers that make a grammar of it. They read a
// schema with no type as any object, and some refuse an object with no properties.
func Explicit(schema any) any {
	object, ok := schema.(Object)
	if !ok {
		return schema
	}
	object = withInner(object, Explicit)
	switch {
	case isUntyped(object) && object.Get("properties") == nil && object.Get("enum") == nil && object.Get("const") == nil && object.Get("allOf") == nil:
		return object.With("type", []any{"object", "array", "string", "number", "boolean", "null"})
	case object.Get("type") == "object" && object.Get("properties") == nil && object.Get("additionalProperties") == nil:
		return object.With("properties", Object{}).With("additionalProperties", true)
	case object.Get("type") == "object" && object.Get("properties") == nil:
		return object.With("properties", Object{})
	}
	return object
}

// Choices counts a schema's optional properties and its unions, which is how services measure its complexity.
func Choices(schema any) int {
	object := as[Object](schema)
	count := 0
	for _, name := range as[Object](object.Get("properties")).Keys() {
		if !slices.Contains(as[[]any](object.Get("required")), any(name)) {
			count++
		}
	}
	if object.Get("anyOf") != nil || object.Get("oneOf") != nil || len(as[[]any](object.Get("type"))) > 1 {
		count++
	}
	withInner(object, func(inner any) any {
		count += Choices(inner)
		return inner
	})
	return count
}

// withInner returns a copy of a schema in which each schema directly inside it is changed.
func withInner(schema Object, change func(any) any) Object {
	schema = slices.Clone(schema)
	for i, m := range schema {
		switch m.Key {
		case "items":
			schema[i].Value = change(m.Value)
		case "anyOf", "oneOf":
			choices := slices.Clone(as[[]any](m.Value))
			for n, choice := range choices {
				choices[n] = change(choice)
			}
			schema[i].Value = choices
		case "properties", "$defs":
			members := slices.Clone(as[Object](m.Value))
			for n, member := range members {
				members[n].Value = change(member.Value)
			}
			schema[i].Value = members
		}
	}
	return schema
}

func isOpen(schema Object) bool {
	is := func(kind string) bool {
		return schema.Get("type") == kind || slices.Contains(as[[]any](schema.Get("type")), any(kind))
	}
	switch {
	case is("object"):
		more := schema.Get("additionalProperties")
		return len(as[Object](schema.Get("properties"))) == 0 || more != nil && more != false
	case is("array"):
		return as[Object](schema.Get("items")) == nil
	}
	return isUntyped(schema)
}

func isUntyped(schema Object) bool {
	return !slices.ContainsFunc([]string{"type", "anyOf", "oneOf", "$ref"}, func(keyword string) bool { return schema.Get(keyword) != nil })
}

func as[T any](value any) T {
	v, _ := value.(T)
	return v
}

// Unwrapped undoes what [Closed] forced on a value of the schema: nulls for
// absent properties, and strings of JSON for open values.
func Unwrapped(value, schema any) any {
	about := as[Object](schema)
	switch v := value.(type) {
	case string:
		if inner := Decode([]byte(v)); inner != nil && about.Get("type") != nil && about.Get("type") != "string" {
			return inner
		}
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = Unwrapped(item, about.Get("items"))
		}
		return items
	case Object:
		object := Object{}
		for _, m := range v {
			if m.Value != nil || slices.Contains(as[[]any](about.Get("required")), any(m.Key)) {
				object = append(object, Member{m.Key, Unwrapped(m.Value, as[Object](about.Get("properties")).Get(m.Key))})
			}
		}
		return object
	}
	return value
}
