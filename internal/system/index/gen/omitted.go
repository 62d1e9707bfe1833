package main

// omitted has, in the declarations' own syntax, the well-known methods that
// they leave out because JavaScript cannot call them: variadic ones, and those
// of manual reference counting.
var omitted = map[string][]string{
	"NSArray":         {"static arrayWithObjects(first: any): this;", "initWithObjects(first: any): this;"},
	"NSDictionary":    {"static dictionaryWithObjectsAndKeys(first: any): this;", "initWithObjectsAndKeys(first: any): this;"},
	"NSException":     {"static raiseFormat(name: string, format: string): void;"},
	"NSMutableString": {"appendFormat(format: string): void;"},
	"NSObject":        {"retain(): this;", "release(): void;", "autorelease(): this;", "static allocWithZone(zone: interop.Pointer): this;"},
	"NSOrderedSet":    {"static orderedSetWithObjects(first: any): this;", "initWithObjects(first: any): this;"},
	"NSPredicate":     {"static predicateWithFormat(format: string): NSPredicate;"},
	"NSSet":           {"static setWithObjects(first: any): this;", "initWithObjects(first: any): this;"},
	"NSString": {
		"static stringWithFormat(format: string): this;", "static localizedStringWithFormat(format: string): this;",
		"initWithFormat(format: string): this;", "stringByAppendingFormat(format: string): string;",
	},
}

func (s *sdk) addOmitted() {
	for name, lines := range omitted {
		for _, line := range lines {
			m, _ := parseMember(line, 0)
			s.classes[name].members = append(s.classes[name].members, m)
		}
	}
}
