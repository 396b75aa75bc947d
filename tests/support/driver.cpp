#include "tests/support/driver.h"

#include <QApplication>
#include <QFileDialog>
#include <QMenu>
#include <QPlainTextEdit>

#include "tests/support/program.h"

namespace lexiscope::test {

Driver::Driver(const Path& workspace) : session(workspace) {
    window.restore();
    window.resize(1280, 720);  // Newer versions of Qt fit a restored window to the small offscreen screen.
    window.goLive();
    window.show();
    window.activateWindow();
    settle();
}

void Driver::click(const QString& name) {
    auto& button = find<QPushButton>(name);
    // A page that has only just appeared has not given its buttons any room yet.
    if (button.visibleRegion().isEmpty() || button.height() < button.minimumSizeHint().height())
        QCoreApplication::processEvents();
    QTest::mouseClick(&button, Qt::LeftButton);
}

void Driver::type(const QString& field, const QString& text) {
    auto& edit = find<QLineEdit>(field);
    edit.setFocus();
    edit.selectAll();
    QTest::keyClicks(&edit, text);
    QTest::keyClick(&edit, Qt::Key_Return);
    settle();
}

void Driver::pick(const QString& combo, const QString& item) {
    auto& box = find<QComboBox>(combo);
    box.setCurrentIndex(box.findText(item, Qt::MatchContains));
    Q_EMIT box.activated(box.currentIndex());
    settle();
}

void Driver::chooseFrom(const QString& button, const QString& item) {
    for (QAction* action : find<QPushButton>(button).menu()->actions()) {
        if (action->text().startsWith(item)) return action->trigger();
    }
    throw Error("The menu has no {}.", item.toStdString());
}

void Driver::onNextDialog(std::function<void(QWidget&)> answer) {
    auto* timer = new QTimer(&window);
    QObject::connect(timer, &QTimer::timeout, timer, [timer, answer = std::move(answer)] {
        if (QApplication::activeModalWidget() == nullptr) return;
        timer->stop();
        answer(*QApplication::activeModalWidget());
    });
    timer->start(10);
}

void Driver::answerNextDialog(const QString& button) {
    onNextDialog([button](QWidget& dialog) {
        for (QPushButton* each : dialog.findChildren<QPushButton*>()) {
            if (each->text().remove('&') == button) return each->click();
        }
    });
}

void Driver::pickNextFile(const Path& path) {
    onNextDialog([path](QWidget& dialog) {
        dialog.findChild<QLineEdit*>("fileNameEdit")->setText(path.string().c_str());
        static_cast<QDialog&>(dialog).accept();
    });
}

std::string Driver::exportCard(const QString& title, const Path& path) {
    const QString format = qString(path.extension().string()).mid(1).toUpper();
    std::string caption;
    if (format == "CSV") {
        pickNextFile(path);
    } else {
        onNextDialog([&](QWidget& dialog) {
            caption = dialog.findChild<QPlainTextEdit*>()->toPlainText().toStdString();
            click(format);
            pickNextFile(path);
            click("Save…");
        });
    }
    chooseFrom("Export " + title, format == "CSV" ? "CSV" : "Figure");
    settle();
    return caption;
}

void Driver::waitFor(const std::function<bool()>& condition) {
    if (!QTest::qWaitFor(condition, 200000)) throw Error("The window never got there.");
}

void Driver::waitForTheQueue(size_t runs) {
    waitFor([&] { return session.runs().size() == runs && std::ranges::none_of(session.runs(), &Run::isActive); });
    settle();
}

void Driver::settle() {
    int quiet = 0;
    waitFor([&] {
        quiet = window.isSettled() ? quiet + 1 : 0;
        return quiet > 2;
    });
}

std::vector<Json> Driver::runCommands(const std::string& part) {
    std::vector<Json> answers;
    for (const std::string& line : window.currentPage().commands()) {
        if (line.find(part) == std::string::npos) continue;
        answers.push_back(runScript(std::filesystem::current_path(), line + " --json").json());
    }
    return answers;
}

std::string Driver::labels() {
    QStringList texts;
    for (const QLabel* label : window.findChildren<QLabel*>()) {
        if (label->isVisible()) texts << label->text();
    }
    return texts.join('\n').toStdString();
}

}  // namespace lexiscope::test
