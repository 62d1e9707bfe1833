package main

import "slices"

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

// foreign has the methods of NativeScript's own categories, which the declarations
// list among the system's with no mark.
var foreign = map[string][]string{
	"NSData":       {"dataWithContentsOfFileCompletion", "writeToFileAtomicallyCompletion"},
	"NSFileHandle": {"appendDataCompletion", "fileHandleWithDataCompletion"},
	"NSString":     {"atob", "btoa", "stringWithContentsOfFileEncodingCompletion", "writeToFileAtomicallyEncodingCompletion"},
	"UIImage": {
		"tns_decodeImageWidthContentsOfFileCompletion", "tns_decodeImageWithDataCompletion",
		"tns_safeDecodeImageNamedCompletion", "tns_safeImageNamed",
	},
	"UIView": {"passThroughParent", "setPassThroughParent"},
}

func (s *sdk) correct() {
	// Subclasses repeat the class methods that they inherit.
	for _, class := range s.classes {
		for at := class; at != nil; at = s.classes[at.super] {
			class.members = slices.DeleteFunc(class.members, func(m member) bool { return slices.Contains(foreign[at.name], m.name) })
		}
	}
	for name, lines := range omitted {
		for _, line := range lines {
			m, _ := parseMember(line, 0)
			s.classes[name].members = append(s.classes[name].members, m)
		}
	}
}
