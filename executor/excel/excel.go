// Package excel lets the tool read_file read .xlsx workbooks. Import it for that effect alone:
//
//	import _ "github.com/graphrun/graphrun/executor/excel"
//
// It is a package of its own so that a program which reads no workbook does not carry the library.
package excel

import (
	"github.com/graphrun/graphrun/internal/tabular"
	"github.com/graphrun/graphrun/internal/xlsx"
)

func init() { tabular.ReadWorkbook = xlsx.Read }
