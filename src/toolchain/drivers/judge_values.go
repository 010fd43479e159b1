// Converts between the judge's words and values of the function's own types.
package main

import (
	judgeBufio "bufio"
	judgeHex "encoding/hex"
	judgeFmt "fmt"
	judgeReflect "reflect"
	judgeStrconv "strconv"
	judgeStrings "strings"
)

var (
	judgeIn  *judgeBufio.Reader
	judgeOut judgeStrings.Builder
)

type judgeWord struct {
	tag  byte
	body string
}

func judgeNextWord() judgeWord {
	word, _ := judgeIn.ReadString(' ')
	return judgeWord{word[0], word[1 : len(word)-1]}
}

func (word judgeWord) isNumber() bool {
	return word.tag == 'i' || word.tag == 'l' || word.tag == 'f'
}

// Ends the run unless the value fits its parameter.
func (word judgeWord) require(fits bool) {
	if fits {
		return
	}
	value := "a list"
	switch {
	case word.isNumber():
		value = word.body
	case word.tag == 's':
		value = judgeFmt.Sprintf("%.40q", word.text())
	case word.tag == 'b':
		value = "a bool"
	}
	judgeFail('!', "a parameter's type can't hold "+value)
}

func (word judgeWord) text() string {
	word.require(word.tag == 's')
	text, _ := judgeHex.DecodeString(word.body)
	return string(text)
}

func (word judgeWord) length() int {
	word.require(word.tag == '[' || word.tag == 'L' || word.tag == 'T')
	length, _ := judgeStrconv.Atoi(word.body)
	return length
}

// A byte or a rune also takes a string of one letter.
func (word judgeWord) integer(kind judgeReflect.Kind) int64 {
	if word.tag == 's' {
		letters := []rune(word.text())
		word.require(len(letters) == 1)
		word.require(kind == judgeReflect.Int32 || (kind == judgeReflect.Uint8 && letters[0] < 128))
		return int64(letters[0])
	}
	number, err := judgeStrconv.ParseInt(judgeStrings.TrimSuffix(word.body, ".0"), 10, 64)
	word.require(word.isNumber() && err == nil)
	return number
}

func judgeRead(into judgeReflect.Value, word judgeWord) {
	switch kind := into.Kind(); {
	case kind == judgeReflect.Bool:
		word.require(word.tag == 'b')
		into.SetBool(word.body == "1")
	case kind >= judgeReflect.Int && kind <= judgeReflect.Int64:
		number := word.integer(kind)
		word.require(!into.OverflowInt(number))
		into.SetInt(number)
	case kind >= judgeReflect.Uint && kind <= judgeReflect.Uint64:
		number := word.integer(kind)
		word.require(number >= 0 && !into.OverflowUint(uint64(number)))
		into.SetUint(uint64(number))
	case kind == judgeReflect.Float32 || kind == judgeReflect.Float64:
		word.require(word.isNumber())
		number, _ := judgeStrconv.ParseFloat(word.body, 64)
		into.SetFloat(number)
	case kind == judgeReflect.String:
		into.SetString(word.text())
	case kind == judgeReflect.Slice || kind == judgeReflect.Array:
		length := word.length()
		if kind == judgeReflect.Slice {
			into.Set(judgeReflect.MakeSlice(into.Type(), length, length))
		}
		word.require(into.Len() == length)
		for i := 0; i < length; i++ {
			judgeRead(into.Index(i), judgeNextWord())
		}
	case kind == judgeReflect.Ptr:
		if shape, isNode := judgeShapeOf(into.Type()); isNode {
			shape.read(into, word.length())
		} else {
			into.Set(judgeReflect.New(into.Type().Elem()))
			judgeRead(into.Elem(), word)
		}
	default:
		word.require(false)
	}
}

func judgeWriteText(tag byte, text string) {
	judgeFmt.Fprintf(&judgeOut, "%c%x ", tag, text)
}

func judgeWrite(value judgeReflect.Value, asLetters bool) {
	switch kind := value.Kind(); {
	case kind == judgeReflect.Invalid:
		judgeOut.WriteString("n ")
	case kind == judgeReflect.Bool && value.Bool():
		judgeOut.WriteString("b1 ")
	case kind == judgeReflect.Bool:
		judgeOut.WriteString("b0 ")
	case kind == judgeReflect.Uint8 && asLetters:
		judgeWriteText('s', string([]byte{byte(value.Uint())}))
	case kind == judgeReflect.Int32 && asLetters:
		judgeWriteText('s', string(rune(value.Int())))
	case kind >= judgeReflect.Int && kind <= judgeReflect.Int64:
		judgeOut.WriteString("i" + judgeStrconv.FormatInt(value.Int(), 10) + " ")
	case kind >= judgeReflect.Uint && kind <= judgeReflect.Uint64:
		judgeOut.WriteString("i" + judgeStrconv.FormatUint(value.Uint(), 10) + " ")
	case kind == judgeReflect.Float32 || kind == judgeReflect.Float64:
		judgeOut.WriteString("f" + judgeStrconv.FormatFloat(value.Float(), 'g', -1, 64) + " ")
	case kind == judgeReflect.String:
		judgeWriteText('s', value.String())
	case kind == judgeReflect.Slice || kind == judgeReflect.Array:
		judgeFmt.Fprintf(&judgeOut, "[%d ", value.Len())
		for i := 0; i < value.Len(); i++ {
			judgeWrite(value.Index(i), asLetters)
		}
	case kind == judgeReflect.Ptr || kind == judgeReflect.Interface:
		if shape, isNode := judgeShapeOf(value.Type()); isNode {
			shape.write(value)
		} else {
			judgeWrite(value.Elem(), asLetters)
		}
	default:
		judgeWriteText('?', "a value of type "+value.Type().String())
	}
}
