package dump

import (
	"math/rand/v2"
	"testing"
)

func TestDemangle(t *testing.T) {
	for mangled, want := range map[string]string{
		"NSObject":                     "NSObject",
		"_TtC4Shop4Cart":               "Shop.Cart",
		"_TtCs12_SwiftObject":          "Swift._SwiftObject",
		"_TtCVO4Shop3API4Cart4Line":    "Shop.API.Cart.Line",
		"_TtC4ShopP5_12AB4Cart":        "Shop.(Cart in _12AB)",
		"_TtCE4ShopCSo6UIView7Tracker": "__C.UIView.Tracker",
		"_TtP4Shop4Item_":              "Shop.Item",
		"_TtP4Shop4Item":               "_TtP4Shop4Item",
		"_TtC4Shop9Cart":               "_TtC4Shop9Cart",
		"_TtGC4Shop3BoxSi_":            "_TtGC4Shop3BoxSi_",
	} {
		if got := Demangle(mangled); got != want {
			t.Errorf("%s is %s, want %s", mangled, got, want)
		}
	}
}

func TestClassOfSymbol(t *testing.T) {
	for symbol, want := range map[string]string{
		"_OBJC_CLASS_$__TtC4Shop4Cart":  "Shop.Cart",
		"_$s4Shop4CartV4LineCN":         "Shop.Cart.Line",
		"_$s15ExpoModulesCore0A4ViewCN": "ExpoModulesCore.ExpoView",
		"_$s7MyStore03OldB0CMs":         "MyStore.OldStore",
		"_$s4Shop0Z4CartCN":             "$s4Shop0Z4CartCN",
		"_malloc":                       "",
	} {
		if got := classOfSymbol(symbol); got != want {
			t.Errorf("%s is %q, want %q", symbol, got, want)
		}
	}
}

func TestNoNameIsDemangledToNothing(t *testing.T) {
	const alphabet = "CVOEPNMsSoaAb_0112"
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		text := make([]byte, random.IntN(14))
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		if Demangle("_Tt"+string(text)) == "" || demangleSymbol("$s"+string(text)) == "" {
			t.Fatalf("%s is lost", text)
		}
	}
}
