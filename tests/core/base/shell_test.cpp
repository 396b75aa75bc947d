#include "core/base/shell.h"

#include <QProcess>
#include <QStandardPaths>

#include "core/runs/command_line.h"
#include "tests/support/suite.h"

namespace lexiscope::test {

class ShellTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void eachShellGetsItsOwnQuoting() {
        const Strings words{"plain-1.5", "it's", "a,b", R"(C:\Zoë\)", "$HOME"};
        CHECK_EQUAL(shellLine("x", words, Shell::Posix), R"(x plain-1.5 'it'\''s' a,b 'C:\Zoë\' '$HOME')");
        CHECK_EQUAL(shellLine("x", words, Shell::Fish), R"(x plain-1.5 'it\'s' a,b 'C:\\Zoë\\' '$HOME')");
        CHECK_EQUAL(shellLine("x", words, Shell::PowerShell), R"(x plain-1.5 'it''s' 'a,b' 'C:\Zoë\' '$HOME')");
        CHECK_EQUAL(shellLine("x", {"--top-k", "-k", "-0.5", "--", "it’s"}, Shell::PowerShell),
                    "x --top-k -k '-0.5' '--' 'it’’s'");
        CHECK_MENTIONS(shellLine("x", {"say \"hi\"", "", "a b\\"}, Shell::PowerShell),
                       "{'say \"hi\"'} else {'\"say \"\"hi\"\"\"'}", "{''} else {'\"\"'}", "else {'\"a b\\\\\"'}");
    }

    void theUsersShellIsTheOneThatTheSystemNames() {
        const auto restore = qScopeGuard([before = qgetenv("SHELL")] { qputenv("SHELL", before); });
        for (const auto& [name, shell] : {std::pair{"/bin/zsh", Shell::Posix},
                                          {"/opt/homebrew/bin/fish", Shell::Fish},
                                          {"pwsh.exe", Shell::PowerShell}}) {
            qputenv("SHELL", name);
            QCOMPARE(usersShell(), shell);
        }
    }

    void aCopiedCommandSurvivesTheShell_data() {
        QTest::addColumn<QString>("program");
        QTest::addColumn<Shell>("shell");
        QTest::newRow("sh") << "sh" << Shell::Posix;
        QTest::newRow("fish") << "fish" << Shell::Fish;
        QTest::newRow("pwsh") << "pwsh" << Shell::PowerShell;
    }

    void aCopiedCommandSurvivesTheShell() {
        QFETCH(QString, program);
        QFETCH(Shell, shell);
        if (QStandardPaths::findExecutable(program).isEmpty() || QStandardPaths::findExecutable("printf").isEmpty())
            QSKIP("This shell is not installed.");
        for (const Strings& words :
             {Strings{"-it's $HOME `x` \\ *;", "‘é’ #1 (a)", "a,b", "@x", "1e3", "007", "two\nlines"},
              Strings{"-\"q\" \\\" r", "", "a b\\", "\"", "c d"}}) {
            std::string line = commandLine("/some place", "analogy", words, {{"k", 3}, {"fold-case", false}}, shell);
            line.insert(line.find("lexiscope-cli"), "printf '%s|' ");
            QProcess process;
            process.start(program, {"-c", qString(line)});
            QVERIFY(process.waitForFinished());
            CHECK_EQUAL(
                process.readAll().toStdString(),
                "lexiscope-cli|analogy|-k|3|--no-fold-case|--workspace|/some place|--|" + join(words, "|") + "|");
        }
    }
};

LEXISCOPE_SUITE(ShellTest)

}  // namespace lexiscope::test

#include "shell_test.moc"
