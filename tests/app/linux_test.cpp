// What only Linux lets a test do to the programs: pipes, limits, missing locks, other users and shell scripts.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <fstream>

#include "core/platform/machine.h"
#include "core/store/check.h"
#include "core/store/corpora.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"
#include "tests/support/tasks.h"

namespace lexiscope::test {
namespace {

/// Runs a function in the new process, just before the program starts.
Program::Preparation inChild(const std::function<void()>& function) {
    return [function](QProcess& process) { process.setChildProcessModifier(function); };
}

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

void setWritable(const Path& folder, bool writable) {
    QProcess::execute("chmod", {"-R", writable ? "u+w" : "a+rX,a-w", folder.c_str()});
}

}  // namespace

class LinuxTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void processorTimeStandsStillWhileAThreadWaits() {
        const double before = platform::threadSeconds();
        QTest::qSleep(200);
        QVERIFY(platform::threadSeconds() >= before && platform::threadSeconds() - before < 0.1);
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
        Program program("lexiscope-cli", scratch / "workspace", {"corpus", pipe.string()});
        const std::ofstream writer(pipe);  // this returns once the program has opened its end
        interruptProcess(program.processId());
        const Output output = program.wait();
        QCOMPARE(output.status, 130);
        CHECK_MENTIONS(output.err, "Cancelled");
    }

    void aFileSystemWithoutLocksIsNamed() {
        Lab lab;
        const Output output = Program("lexiscope-cli", lab.workspace.folder(),
                                      {"train", "ngram", "--corpus", lab.corpus.string()}, inChild(loseLocks))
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

    void aFullDiskIsNamedAndTheRunGoesOnAfterwards() {
        Lab lab;
        const Run earlier = lab.train(lab.request());
        const auto withRoom = [&](rlim_t bytes, const Strings& arguments) {
            const rlimit limit{bytes, bytes};
            return Program("lexiscope-cli", lab.workspace.folder(), arguments,
                           inChild([&] { setrlimit(RLIMIT_FSIZE, &limit); }))
                .wait();
        };
        const Output training =
            withRoom(400'000, {"train", "cbow", "--corpus", lab.corpus.string(), "--dim", "3000", "--epochs", "1"});
        QCOMPARE(training.status, 1);
        CHECK_MENTIONS(training.err, "cannot be written", "too large");
        const Path kept = lab.scratch.write("kept.lexiscope", "an earlier bundle");
        CHECK_MENTIONS(withRoom(2000, {"bundle", "skipgram", "--out", kept.string()}).err,
                       "kept.lexiscope cannot be written");
        CHECK_EQUAL(contentsOf(kept), "an earlier bundle");
        CHECK_MENTIONS(withRoom(2000, {"note", "skipgram", "lost"}).err, "disk");
        // A trainer that could not even record its end must not lock readers out.
        lab.workspace.database().query("UPDATE runs SET status = 'running' WHERE model = 'cbow'");
        CHECK_MENTIONS(withRoom(2000, {"runs"}).out, "interrupted");
        QCOMPARE(withRoom(2000, {"neighbors", "skipgram", "fruit1", "-k", "1"}).status, 0);
        CHECK_EQUAL(WorkspaceCheck(lab.workspace, WorkspaceCheck::LeftOvers::Clear).problems, Strings());
        QVERIFY(findRun(lab.workspace, earlier.id) == earlier);
        QCOMPARE(resumeRun(lab.workspace, findRun(lab.workspace, "cbow").id).status, Status::Finished);
    }

    void aReadOnlyWorkspaceAnswersAndRefusesChanges() {
        const Scratch scratch;
        const Path folder = copyOfFixture("workspace-1-ngrams", scratch);
        // Nothing is read-only to root, so it gives that up. Whoever it becomes must still reach the program.
        const auto asUser = [&](const Strings& arguments) {
            return Program("lexiscope-cli", folder, arguments, inChild([] {
                               if (geteuid() == 0 && setuid(65534) != 0) _exit(99);
                           }))
                .wait();
        };
        if (asUser({"--version"}).out.empty()) QSKIP("The build is out of reach for a user without root's rights.");
        const std::string before = contentsOf(folder / "workspace.sqlite");
        setWritable(folder.parent_path(), false);
        const auto writableAgain = qScopeGuard([&] { setWritable(folder.parent_path(), true); });
        CHECK_EQUAL(asUser({"eval", "counted", "--corpus", "builtin:weather", "--json"}).json().at("oov"), 0);
        QCOMPARE(asUser({"check"}).status, 0);
        for (const Strings& change : std::vector<Strings>{{"train", "ngram", "--corpus", "builtin:weather"},
                                                          {"rename", "counted", "x"},
                                                          {"delete", "counted", "--yes"}}) {
            const Output output = asUser(change);
            QCOMPARE(output.status, 1);
            CHECK_MENTIONS(output.err, "read-only");
        }
        QVERIFY(contentsOf(folder / "workspace.sqlite") == before);
    }

    void localesAndOddPathsChangeNoAnswer() {
        const Scratch scratch;
        const std::string script =
            "export LEXISCOPE_WORKSPACE=\"$PWD/$LC_ALL it's ü\"\n"
            "lexiscope-cli train ngram --corpus 'İşler ıı/a b.txt' --smoothing add-alpha --alpha 0.25 --name \"İ'I\" "
            ">/dev/null\n"
            "lexiscope-cli score \"İ'I\" 'THIS IS IT'\n"
            "lexiscope-cli predict \"İ'I\" 'this' --json\n"
            "lexiscope-cli export \"İ'I\" --format bundle --out 'İşler ıı/é.lexiscope'\n"
            "lexiscope-cli import 'İşler ıı/v.txt' >/dev/null\n"
            "lexiscope-cli export v --format glove --out 'İşler ıı/w.txt'\n"
            "cat 'İşler ıı/w.txt'\n";
        scratch.write("İşler ıı/a b.txt", "THIS IS IT.\nThis is not it.\n");
        scratch.write("İşler ıı/v.txt", "a 1.5 -2.25\nI 0.125 3e-2\n");
        const Output plain = runScript(scratch / "", "export LC_ALL=C\n" + script);
        CHECK_MENTIONS(plain.out, "a 1.5 -2.25", "\"probability\": 0.");
        for (const std::string name : {"de_DE", "tr_TR"}) {
            const Output local =
                runScript(scratch / "", fmt::format("localedef -i {0} -f UTF-8 ./{0}.UTF-8; export LOCPATH=$PWD "
                                                    "LC_ALL={0}.UTF-8; locale decimal_point\n",
                                                    name) +
                                            script);
            CHECK_EQUAL(local.out, ",\n" + plain.out);
        }
    }

    void aSweepsJobsRunElsewhereAndMergeInOneImport() {
        TaskLab lab;
        lab.scratch.write("it's data.conll", previousTopics(40));
        const Output output = runScript(lab.scratch / "",
                                        "lexiscope-cli sweep probe --task \"it's data.conll\" --base elmo --epochs 1 "
                                        "--no-controls --vary seed=1,2 --print commands --bundles 'the results' >jobs\n"
                                        "lexiscope-cli sweep ngram --corpus corpus:topics.txt --vary order=1,2,3 "
                                        "--print slurm --bundles 'the results' >array\n"
                                        "jobs=$PWD/jobs array=$PWD/array\n"
                                        "(cd /; export LEXISCOPE_WORKSPACE=/dev/null/none; sh -e \"$jobs\"; "
                                        "SLURM_ARRAY_TASK_ID=2 sh \"$array\") >/dev/null\n"
                                        "lexiscope-cli import 'the results' --json\n");
        QVERIFY2(output.status == 0, output.err.c_str());
        CHECK_MENTIONS(contentsOf(lab.scratch / "array"), "#SBATCH --array=1-3");
        QCOMPARE(output.json().at("bundles").size(), 3U);
        QCOMPARE(listRuns(lab.workspace).size(), 4U);
        CHECK_EQUAL(findRun(lab.workspace, "probe seed=2").parents.at("base"), lab.base.id);
        CHECK_EQUAL(findRun(lab.workspace, "ngram order=2").weights,
                    lab.train(lab.request({{"order", 2}}, "ngram")).weights);
        QCOMPARE(listCorpora(lab.workspace).size(), 2U);
    }

    void anInstallationWorksWhereverItIsPut() {
        const Scratch scratch;
        const Output output = runScript(scratch / "", R"sh(
            cmake --install "$(dirname "$(command -v lexiscope)")/.." --prefix first >/dev/null
            mv first 'moved ü'
            cd 'moved ü'
            bin/lexiscope-cli train cbow --corpus builtin:weather >/dev/null
            bin/lexiscope --run cbow --text rain --screenshot shot.png
            bin/lexiscope --version
            LEXISCOPE_STARTERS= bin/lexiscope-cli analogy starter:vectors "paris - france + japan"
            find share shot.png
            cat share/man/man1/lexiscope-cli.1)sh");
        QVERIFY2(output.status == 0, output.err.c_str());
        CHECK_MENTIONS(output.out, "Lexiscope " LEXISCOPE_VERSION, "shot.png", "Lexiscope.desktop",
                       "licences/wordnet-base", "completions/lexiscope-cli", "analogy RUN QUERY", "tokyo");
    }

    // The linker keeps one copy of an inline function. A copy with wider instructions would crash older processors.
    void noWiderKernelSharesCodeWithTheProgram() {
        for (const char* level : {"level1", "level2"}) {
            const Output output = runScript(
                Path(QCoreApplication::applicationDirPath().toStdString()) / "../core/kernels",
                fmt::format("find CMakeFiles/*{}.dir -name '*.o' | xargs nm --demangle | grep ' [TW] '", level));
            const QStringList functions = qString(output.out).split('\n', Qt::SkipEmptyParts);
            QVERIFY(functions.size() > 30);
            for (const QString& function : functions)
                QVERIFY2(function.contains(level) || function.contains("__clang_call_terminate"), qPrintable(function));
        }
    }
};

LEXISCOPE_SUITE(LinuxTest)

}  // namespace lexiscope::test

#include "linux_test.moc"
