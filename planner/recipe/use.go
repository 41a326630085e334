package recipe

// loadUsed reads the recipes that the steps use.
func (v *validator) loadUsed() {
	for i, s := range v.AllSteps() {
		if s.Use != "" {
			v.load(member(v.steps[i], "use"))
		}
	}
}
