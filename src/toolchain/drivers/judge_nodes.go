// Linked lists and binary trees, to and from flat lists. Nothing here recurses, because a tree can
// be as deep as it has nodes.
package main

import (
	judgeFmt "fmt"
	judgeReflect "reflect"
)

// The indexes of a node's fields. The solution may define the node types itself, so a node is
// recognised by its fields.
type judgeShape struct {
	value int
	// One for a list, and two for a tree.
	links []int
}

func judgeShapeOf(pointer judgeReflect.Type) (shape judgeShape, isNode bool) {
	if pointer.Kind() != judgeReflect.Ptr || pointer.Elem().Kind() != judgeReflect.Struct {
		return shape, false
	}
	// Counted from 1, so that a missing field has 0.
	number := map[string]int{}
	for i := 0; i < pointer.Elem().NumField(); i++ {
		number[pointer.Elem().Field(i).Name] = i + 1
	}
	shape = judgeShape{number["Val"] - 1, []int{number["Next"] - 1}}
	if number["Left"] > 0 && number["Right"] > 0 {
		shape.links = []int{number["Left"] - 1, number["Right"] - 1}
	}
	return shape, shape.value >= 0 && shape.links[0] >= 0
}

func (shape judgeShape) appendLinks(list []judgeReflect.Value, node judgeReflect.Value) []judgeReflect.Value {
	for _, link := range shape.links {
		list = append(list, node.Elem().Field(link))
	}
	return list
}

func (shape judgeShape) read(first judgeReflect.Value, count int) {
	// The places that wait for a node, in the order in which the nodes come.
	places := []judgeReflect.Value{first}
	for i := 0; i < count; i++ {
		if word := judgeNextWord(); word.tag != 'n' && i < len(places) {
			node := judgeReflect.New(first.Type().Elem())
			judgeRead(node.Elem().Field(shape.value), word)
			places[i].Set(node)
			places = shape.appendLinks(places, node)
		}
	}
}

// Finds a cycle without marking nodes, since right answers may share subtrees. A path that runs
// into a cycle reaches a node that it also has at half that depth.
func (shape judgeShape) hasCycle(first judgeReflect.Value) bool {
	type step struct {
		node  judgeReflect.Value
		depth int
	}
	var path []uintptr
	for waiting := []step{{first, 0}}; len(waiting) > 0; {
		last := waiting[len(waiting)-1]
		waiting = waiting[:len(waiting)-1]
		if last.node.IsNil() {
			continue
		}
		if last.depth > 0 && path[last.depth/2] == last.node.Pointer() {
			return true
		}
		path = append(path[:last.depth], last.node.Pointer())
		for _, link := range shape.links {
			waiting = append(waiting, step{last.node.Elem().Field(link), last.depth + 1})
		}
	}
	return false
}

func (shape judgeShape) write(first judgeReflect.Value) {
	if shape.hasCycle(first) {
		judgeWriteText('?', []string{"a linked list", "a tree"}[len(shape.links)-1]+" with a cycle")
		return
	}
	nodes, count := []judgeReflect.Value{first}, 0
	for i := 0; i < len(nodes); i++ {
		if !nodes[i].IsNil() {
			nodes, count = shape.appendLinks(nodes, nodes[i]), i+1
		}
	}
	judgeFmt.Fprintf(&judgeOut, "[%d ", count)
	for _, node := range nodes[:count] {
		if node.IsNil() {
			judgeOut.WriteString("n ")
		} else {
			judgeWrite(node.Elem().Field(shape.value), false)
		}
	}
}
