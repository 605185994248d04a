#define ANSWER 42
	.data
	.long ANSWER
	.section .note.GNU-stack,"",@progbits
