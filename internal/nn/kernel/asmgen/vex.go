package main

import (
	"encoding/binary"
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
	"github.com/mmcloughlin/avo/x86"
)

// vexVPDPBUSD emits a VPDPBUSD for spellOutVEX to encode.
func vexVPDPBUSD(weights, codes, sum VecVirtual) {
	instruction, err := x86.VPDPBUSD(weights, codes, sum)
	if err != nil {
		panic(err)
	}
	instruction.ISA = []string{"AVX-VNNI"}
	Instruction(instruction)
}

// spellOutVEX replaces each VPDPBUSD with its bytes, once registers are chosen.
// Go's assembler knows only the EVEX form, which faults without AVX-512.
func spellOutVEX(fn *ir.Function) error {
	var nodes []ir.Node
	for _, node := range fn.Nodes {
		instruction, ok := node.(*ir.Instruction)
		if !ok || instruction.Opcode != "VPDPBUSD" {
			nodes = append(nodes, node)
			continue
		}
		number := func(operand int) byte { return byte(instruction.Operands[operand].(Physical).PhysicalIndex()) }
		weights, codes, sum := number(0), number(1), number(2)
		text := fmt.Sprintf("VPDPBUSD Y%d, Y%d, Y%d", weights, codes, sum)
		if max(weights, codes, sum) > 15 {
			return fmt.Errorf("%s: VEX has too few registers for %s", fn.Name, text)
		}
		// VEX.256.66.0F38.W0 50 /r. The prefix holds its register bits inverted.
		const escape, map0F38, noIndex, length256, prefix66, opcode, direct = 0xc4, 2, 1 << 6, 1 << 2, 1, 0x50, 3 << 6
		head := binary.LittleEndian.Uint32([]byte{
			escape,
			(^sum&8)<<4 | noIndex | (^weights&8)<<2 | map0F38,
			(^codes&15)<<3 | length256 | prefix66,
			opcode,
		})
		nodes = append(nodes, ir.NewComment(text),
			&ir.Instruction{Opcode: "LONG", Operands: []Op{U32(head)}},
			&ir.Instruction{Opcode: "BYTE", Operands: []Op{U8(direct | (sum&7)<<3 | weights&7)}})
	}
	fn.Nodes = nodes
	return nil
}
