// Package number reads the spellings of numbers in YAML, JSON and TOML exactly,
// without going through a float.
package number

import (
	"math/big"
	"strings"
)

// Decimal returns the number as JSON spells it, changing no more than it must:
// 1.10 stays, 0x10 becomes 16, and 0644, being octal to Kubernetes, 420.
// It reports false for infinities, NaN and anything that is not a number.
func Decimal(spelling string) (string, bool) {
	text := strings.ReplaceAll(spelling, "_", "")
	sign, text := cutSign(text)
	if len(text) > 1 && text[0] == '0' {
		if whole, ok := new(big.Int).SetString(text, 0); ok {
			return sign + whole.String(), true
		}
	}
	exponent := ""
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		text, exponent = text[:i], text[i:]
		if _, power := cutSign(exponent[1:]); power == "" || !digits(power) {
			return "", false
		}
	}
	whole, fraction, pointed := strings.Cut(text, ".")
	if whole+fraction == "" || !digits(whole) || !digits(fraction) {
		return "", false
	}
	whole = strings.TrimLeft(whole, "0")
	if whole == "" {
		whole = "0"
	}
	if pointed {
		if fraction == "" {
			fraction = "0"
		}
		whole += "." + fraction
	}
	return sign + whole + exponent, true
}

// longestExponent bounds the digits that are converted, which takes the square
// of their count. Numbers with longer exponents are equal only if spelled alike.
const longestExponent = 1000

// Canonical returns a text that two spellings share if their values are equal.
func Canonical(spelling string) string {
	text, ok := Decimal(spelling)
	if !ok {
		sign, name := cutSign(strings.ToLower(spelling))
		return sign + strings.TrimPrefix(name, ".")
	}
	sign, text := cutSign(text)
	power := new(big.Int)
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		if len(text)-i > longestExponent {
			return sign + text
		}
		power.SetString(text[i+1:], 10)
		text = text[:i]
	}
	whole, fraction, _ := strings.Cut(text, ".")
	all := strings.TrimLeft(whole+fraction, "0")
	significant := strings.TrimRight(all, "0")
	if significant == "" {
		return "0"
	}
	power.Add(power, big.NewInt(int64(len(all)-len(significant)-len(fraction))))
	return sign + significant + "e" + power.String()
}

func cutSign(text string) (sign, rest string) {
	if rest, ok := strings.CutPrefix(text, "-"); ok {
		return "-", rest
	}
	return "", strings.TrimPrefix(text, "+")
}

func digits(text string) bool { return strings.Trim(text, "0123456789") == "" }
