"""Thirty inequalities as a user would type them, each with whether it is true.

They were written down before the prover was. R stands for any positive number, N for any number
from 1, T and M for whole numbers from 1, and delta for a probability.
"""

# Each entry is (left, relation, right, where, true).
TEXTBOOK = [
    ("log(1 + R)", "<=", "R", None, True),
    ("log(T)", "<=", "sqrt(T)", None, True),
    ("sqrt(R*N)", "<=", "(R + N)/2", None, True),
    ("sqrt(R + N)", "<=", "sqrt(R) + sqrt(N)", None, True),
    ("(1 + 1/T)^T", "<=", "e", None, True),
    ("1 - R", "<=", "exp(-R)", None, True),
    ("1 + T*R", "<=", "(1 + R)^T", None, True),
    ("(exp(R) + exp(-R))/2", "<=", "exp(R^2/2)", None, True),
    ("R^2/(2 + 2*R/3)", "<=", "(1 + R)*log(1 + R) - R", None, True),
    ("2*(delta - 1/2)^2", "<=", "delta*log(2*delta) + (1 - delta)*log(2*(1 - delta))", None, True),
    ("T^(1/s)", "<=", "sqrt(T)", "s >= 2", True),
    ("M^(1/r_star)", "<=", "e", "r_star >= log(M)", True),
    ("T^2", "<=", "2^T", "T >= 4", True),
    ("min(R, N)", "<=", "2*R*N/(R + N)", None, True),
    ("ceil(log2(N))", "<=", "log2(2*N)", None, True),
    ("abs(sqrt(R) - sqrt(N))", "<=", "sqrt(abs(R - N))", None, True),
    ("R*N", "<=", "R^s/s + N^s_star/s_star", "1 < s < inf", True),
    ("(1 + 1/N)^N", "rises in", "N", None, True),
    ("sqrt(log(2*T)/T)", "falls in", "T", "T >= 2", True),
    ("(1 + R^s)^(1/s)", "falls in", "s", "s < inf", True),
    ("2*sqrt(R/N)*T^(-1/s)", "rises in", "s", None, True),
    ("T^2", "<=", "2^T", None, False),
    ("sqrt(R) + sqrt(N)", "<=", "sqrt(R + N)", None, False),
    ("log(log(T + 2))", "<=", "6", None, False),
    ("log(T)", "<=", "T^(1/3)", None, False),
    ("exp(-1e8*(R - 3.7)^2)", "<=", "1/2", None, False),
    ("sqrt(2*log(M)/N)", "<=", "sqrt(M/N)/1.2", None, False),
    ("log(T)/T", "falls in", "T", None, False),
    ("sqrt(s_star)*T^(1/s_star)", "rises in", "s", "T >= 3", False),
    ("floor(N)/N", "falls in", "N", None, False),
]
