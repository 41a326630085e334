*	@ALL	1
*	@user	8
office:expenses	@user	1
