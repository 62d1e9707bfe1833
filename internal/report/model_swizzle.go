package report

// Swizzle is a method that was given another implementation. The two halves of
// an exchange are one Swizzle.
type Swizzle struct {
	// Method is such as "-[UIView layoutSubviews]".
	Method string `json:"method"`
	// By is the initializer that did it, and Image the image of that initializer.
	By    string    `json:"by"`
	Image string    `json:"image"`
	How   Technique `json:"how"`
	// Alias is the method that now has the old implementation, if one does.
	Alias string `json:"alias,omitempty"`
	// Old and New are the implementations of Method before and after.
	Old Implementation `json:"old"`
	New Implementation `json:"new"`
	// Undoes counts from 1 in Launch.Swizzles. It is the earlier swizzle whose hook
	// this one removed, by putting an older implementation back.
	Undoes int `json:"undoes,omitempty"`
	// Used says that the method was sent while this hook was in place.
	Used bool `json:"used,omitempty"`
	// Later says that By is in Launch.Later, and so ran after main began.
	Later bool `json:"later,omitempty"`
	// Assumed says why a device might not do this, if there is a reason.
	Assumed string `json:"assumed,omitempty"`
}

// Technique is how a method got another implementation.
type Technique string

// The techniques.
const (
	// Exchange swaps the implementations of two methods, in one call or in two.
	Exchange Technique = "exchange"
	// Replace sets the implementation of a method that the class has.
	Replace Technique = "replace"
	// Override adds a method that hides an inherited one.
	Override Technique = "override"
)

// Implementation is the code of a method.
type Implementation struct {
	// Name is the method that the code was compiled as, such as
	// "-[UIView(Track) track_layoutSubviews]", or else a function's or block's name.
	Name string `json:"name"`
	// Image is the name of the image that holds the code.
	Image  string `json:"image"`
	System bool   `json:"system,omitempty"`
}

// Hook is a swizzled method as it ended up.
type Hook struct {
	Method string `json:"method"`
	// Chain is in call order, if each hook calls the implementation that it
	// displaced. The last is the original, which is alone if every hook was undone.
	Chain []Link `json:"chain"`
	// Assumed says that one of its swizzles is.
	Assumed bool `json:"assumed,omitempty"`
}

// Link is one implementation in a hook's chain.
type Link struct {
	Implementation
	// By is the initializer that installed it. It is empty for the original.
	By string `json:"by,omitempty"`
	// Cmd is the selector that it gets as _cmd, if that is not the method's own.
	Cmd string `json:"cmd,omitempty"`
}
