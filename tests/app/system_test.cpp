// What the system around the programs does to them: limits on memory and cores, other processes and damaged files.
#include <fstream>
#include <set>

#include "core/platform/control_groups.h"
#include "core/runs/exchange.h"
#include "core/store/verification.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

namespace lexiscope::test {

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
            const platform::GroupLimits limits(scratch / version);
            QVERIFY2(limits.memoryBytes == 2000000 && limits.cores == 3, version);
        }
        QCOMPARE(platform::GroupLimits(scratch / "none").memoryBytes, UINT64_MAX);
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
