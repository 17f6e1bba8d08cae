package screen

import "cmp"

// A spot is a line of the transcript. Counting from a block, and not from the
// start, means that the blocks before it need not be rendered.
type spot struct{ block, line int }

func (p spot) compare(q spot) int {
	return cmp.Or(cmp.Compare(p.block, q.block), cmp.Compare(p.line, q.line))
}

// lines renders one block of the transcript.
func (s *Screen) lines(block int) []string {
	width := s.width
	if s.Scrollbar == "always" && s.active && s.Mode() == Fullscreen {
		width = max(width-1, 1)
	}
	return s.transcript.At(block).Render(width)
}

// move returns the spot n lines from p, or the transcript's start or end.
func (s *Screen) move(p spot, n int) spot {
	p.line += n
	for p.line < 0 && p.block > 0 {
		p.block--
		p.line += len(s.lines(p.block))
	}
	for p.line = max(p.line, 0); p.block < s.transcript.Len(); p.block++ {
		height := len(s.lines(p.block))
		if p.line < height {
			return p
		}
		p.line -= height
	}
	return s.end()
}

// end is the spot after the last line.
func (s *Screen) end() spot { return spot{block: s.transcript.Len()} }

// viewport is the part of the transcript that fullscreen mode shows.
type viewport struct {
	scrolled bool // if not, it follows the end
	top      spot
	height   int
	spots    []spot // of each row that has a line
}

// render returns exactly v.height rows.
func (v *viewport) render(s *Screen) []string {
	if !v.scrolled || v.top.block >= s.transcript.Len() {
		v.scrolled, v.top = false, s.move(s.end(), -v.height)
	}
	rows := make([]string, v.height)
	v.spots = v.spots[:0]
	for p := v.top; p.block < s.transcript.Len(); p = (spot{block: p.block + 1}) {
		for lines := s.lines(p.block); p.line < len(lines); p.line++ {
			if len(v.spots) == v.height {
				return rows
			}
			rows[len(v.spots)] = lines[p.line]
			v.spots = append(v.spots, p)
		}
	}
	if v.scrolled { // It has reached the end.
		v.scrolled = false
		return v.render(s)
	}
	return rows
}

func (v *viewport) scrollTo(p spot) { v.scrolled, v.top = true, p }

// thumb returns the rows of the scrollbar's thumb. Blocks out of sight have no
// known height, so it counts them as equal.
func (v *viewport) thumb(s *Screen) (start, end int) {
	if len(v.spots) == 0 {
		return 0, v.height
	}
	row := func(p spot) int {
		blocks := float64(p.block) + float64(p.line)/float64(len(s.lines(p.block)))
		return int(blocks / float64(s.transcript.Len()) * float64(v.height))
	}
	if start = row(v.spots[0]); !v.scrolled {
		return start, v.height
	}
	return start, row(v.spots[len(v.spots)-1]) + 1
}
