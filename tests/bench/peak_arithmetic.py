"""Measures the most arithmetic that this machine can do, with a loop of multiply-adds that never touches memory."""

import ctypes
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# Twelve independent sums hide the latency of a multiply-add.
SUMS = 12
ROUNDS = 20_000_000
# For each kind of arithmetic: a multiply-add on register N, and how many multiplications and additions it does.
INSTRUCTIONS = {
    "avx2": ("vfmadd231ps %ymm14, %ymm15, %ymmN", 16),
    "int16": ("vpmaddwd %ymm14, %ymm15, %ymm13; vpaddd %ymm13, %ymmN, %ymmN", 32),
    "avx512": ("vfmadd231ps %zmm14, %zmm15, %zmmN", 32),
    "bfloat16": ("vdpbf16ps %zmm14, %zmm15, %zmmN", 64),
}


def processor_has(feature: str) -> bool:
    return feature in Path("/proc/cpuinfo").read_text().split()


def peak_gigaflops(kind: str, threads: int) -> float:
    """The best of several tries, with every thread at work at once. It needs an x86-64 processor and `cc`."""
    instruction, operations = INSTRUCTIONS[kind]
    body = [instruction.replace("N", str(register)) for register in range(SUMS)]
    lines = [".globl spin", "spin: vzeroall", "1:", *body, "dec %rdi", "jnz 1b", "vzeroupper", "ret", ""]
    with tempfile.TemporaryDirectory() as folder:
        library = f"{folder}/spin.so"
        command = ("cc", "-shared", "-Wa,--noexecstack", "-x", "assembler", "-", "-o", library)
        subprocess.run(command, input="\n".join(lines), text=True, check=True)
        spin = ctypes.CDLL(library).spin
    spin.argtypes = [ctypes.c_long]
    fastest = float("inf")
    with ThreadPoolExecutor(threads) as pool:
        for _ in range(10):
            start = time.perf_counter()
            list(pool.map(spin, [ROUNDS] * threads))
            fastest = min(fastest, time.perf_counter() - start)
    return threads * ROUNDS * SUMS * operations / fastest / 1e9
