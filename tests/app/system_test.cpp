// What the system around the programs can do to them: limits, pipes, signals, missing locks and full disks.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <csignal>
#include <fstream>
#include <set>

#include "core/platform/machine.h"
#include "core/runs/exchange.h"
#include "core/store/check.h"
#include "core/store/verification.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

namespace lexiscope::test {
namespace {

/// From now on, this process finds no locks, as on some network file systems.
void loseLocks() {
    std::array<sock_filter, 4> steps{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_flock, 0, 1),
                                      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOLCK),
                                      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
    const sock_fprog filter{steps.size(), steps.data()};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

}  // namespace

class SystemTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theTightestLimitOfAnyEnclosingGroupHolds() {
        const Scratch scratch;
        scratch.write("new/proc/self/cgroup", "0::/slurm/job_7/step_0\n");
        scratch.write("new/sys/fs/cgroup/slurm/job_7/memory.max", "2000000\n");
        scratch.write("new/sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max\n");
        scratch.write("new/sys/fs/cgroup/slurm/cpu.max", "250000 100000\n");
        scratch.write("new/sys/fs/cgroup/slurm/job_7/cpu.max", "max 100000\n");
        scratch.write("old/proc/self/cgroup", "4:memory:/job\n3:cpu,cpuacct:/job\n");
        scratch.write("old/sys/fs/cgroup/memory/job/memory.limit_in_bytes", "2000000\n");
        scratch.write("old/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
        scratch.write("old/sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "300000\n");
        scratch.write("old/sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
        for (const char* version : {"new", "old"}) {
            const GroupLimits limits(scratch / version);
            QVERIFY2(limits.memoryBytes == 2000000 && limits.cores == 3, version);
        }
        QCOMPARE(GroupLimits(scratch / "none").memoryBytes, UINT64_MAX);
    }

    void processorTimeStandsStillWhileAThreadWaits() {
        const double before = threadSeconds();
        QTest::qSleep(200);
        QVERIFY(threadSeconds() >= before && threadSeconds() - before < 0.1);
    }

    void openMpsVariablesAreHonouredAndChangeNoResult() {
        const Scratch scratch;
        const auto ask = [&](const Strings& arguments, const char* variable) {
            return Program("lexiscope-cli", scratch / "workspace", arguments, {}, {{variable, "1"}}).wait().json();
        };
        CHECK_EQUAL(ask({"models", "--json"}, "OMP_NUM_THREADS")[0]["defaults"]["threads"], 1);
        const Json limited = ask({"picture", "--json"}, "OMP_THREAD_LIMIT")["local"];
        const Json usual = ask({"picture", "--json"}, "UNRELATED")["local"];
        QVERIFY(usual["pairs"] > 0 && limited["pairs"] == usual["pairs"]);
    }

    void aPipeIsReadOnceOrRefusedAsOne() {
        const Scratch scratch;
        scratch.write("task.csv", "text,label\ngood soup,a\ncold soup,b\n");
        CHECK_EQUAL(runScript(scratch / "", "echo one two three | gzip | lexiscope-cli corpus /dev/stdin --json")
                        .json()["tokens"],
                    3);
        CHECK_EQUAL(runScript(scratch / "", "cat task.csv | lexiscope-cli task /dev/stdin --json").json()["examples"],
                    2);
        CHECK_MENTIONS(runScript(scratch / "", "echo cat 1 2 | lexiscope-cli import /dev/stdin").err, "is a pipe");
    }

    void ctrlCEndsWorkThatNeverLooksUp() {
        // Reading a pipe that nobody writes to stands for any such work.
        const Scratch scratch;
        const Path pipe = scratch / "pipe";
        QCOMPARE(mkfifo(pipe.c_str(), 0600), 0);
        Program program("lexiscope-cli", scratch / "workspace", {"corpus", pipe});
        const std::ofstream writer(pipe);  // this returns once the program has opened its end
        kill(static_cast<pid_t>(program.processId()), SIGINT);
        const Output output = program.wait();
        QCOMPARE(output.status, 130);
        CHECK_MENTIONS(output.err, "Cancelled");
    }

    void aFileSystemWithoutLocksIsNamed() {
        Lab lab;
        const Output output =
            Program("lexiscope-cli", lab.workspace.folder(), {"train", "ngram", "--corpus", lab.corpus}, loseLocks)
                .wait();
        CHECK_MENTIONS(output.err, "cannot be locked", "No locks available");
    }

    void aRunCanBeDeletedWhenNoFileCanGrow() {
        Lab lab;
        const Run kept = lab.train(lab.request({}, "cbow"));
        const size_t files = lab.fileCount();
        lab.train(lab.request({{"seed", 2}}));
        // SQLite's journal cannot be made, just as on a full disk. Pages of the database can be overwritten.
        const Path journal = lab.workspace.folder() / "workspace.sqlite-journal";
        create_symlink(lab.scratch / "nowhere/journal", journal);
        const Output output = Program("lexiscope-cli", lab.workspace.folder(), {"delete", "skipgram", "--yes"}).wait();
        remove(journal);
        QVERIFY2(output.status == 0, output.err.c_str());
        QVERIFY(listRuns(lab.workspace).size() == 1 && lab.fileCount() == files);
        CHECK_EQUAL(WorkspaceCheck(lab.workspace, WorkspaceCheck::LeftOvers::Keep).problems, Strings{});
        CHECK_EQUAL(lab.workspace.database().query("PRAGMA synchronous").front().front(), 3);
    }

    void twoQueuesEachListOnlyTheirOwnRuns() {
        Lab lab;
        for (int seed = 1; seed <= 6; ++seed) {
            RunPlan plan = planRun(lab.workspace.folder(), lab.request({{"seed", seed}, {"epochs", 1}}));
            addRun(lab.workspace, plan);
        }
        Program first("lexiscope-cli", lab.workspace.folder(), {"queue", "--json"});
        Program second("lexiscope-cli", lab.workspace.folder(), {"queue", "--json"});
        std::multiset<std::string> names;
        for (Program* program : {&first, &second}) {
            for (const Json& run : program->wait().json())
                names.insert(run["status"] == "finished" ? run["name"] : "unfinished");
        }
        QVERIFY(names.size() == 6 && std::set(names.begin(), names.end()).size() == 6 && !names.contains("unfinished"));
    }

    void largeWeightsAreCheckedOnceInTheBackground() {
        Lab lab;
        const Path file = lab.workspace.file(lab.train(lab.request()).weights);
        verifyWeights(file, "large", 0);
        awaitVerification();
        // A change that keeps the size and the time goes unseen, which shows that the file is not read again.
        const auto written = last_write_time(file);
        std::fstream(file, std::ios::in | std::ios::out).seekp(-1, std::ios::end).put('x');
        last_write_time(file, written);
        verifyWeights(file, "large", 0);
        awaitVerification();
        last_write_time(file, written + std::chrono::seconds(1));
        CHECK_REFUSED(verifyWeights(file, "large", 0); awaitVerification(), "damaged");
        CHECK_REFUSED(verifyWeights(file, "large", 0), "damaged");
        takeDamageReports();
    }
};

LEXISCOPE_SUITE(SystemTest)

}  // namespace lexiscope::test

#include "system_test.moc"
