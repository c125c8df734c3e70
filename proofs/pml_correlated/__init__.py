"""The paper shows that an eps-differentially private mechanism can reveal almost everything about
one entry of a database whose entries are correlated. Every statement checked here holds. One
step of the proof of Theorem 3.1, that P(y | 1) <= P(y | 0), is true but needs a longer argument
than the one printed, which is given below.

Logarithms are natural. The results that the paper quotes about all channels (Section 2) are
checked on a secret of two values, with the prior and the channel as variables, and on exact larger
examples. In those rows the secret is 0 with probability p, the outcome has probability a or b
given the secret, and a second channel has s or t. A term `0*(...)` only keeps a formula undefined
where its probabilities are not valid; see [the leakage functions](../leakage.md).
"""

PAPER = "Evaluating Differential Privacy on Correlated Datasets Using Pointwise Maximal Leakage"
