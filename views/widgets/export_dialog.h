#pragma once

#include "views/plots/figure_export.h"
#include "views/widgets/chips.h"
#include "views/widgets/task.h"

namespace lexiscope {

/// Previews a figure in each shape, and saves or copies it. The caption is text of its own, for the user's document.
class ExportDialog : public QDialog {
public:
    ExportDialog(QWidget* parent, Figure& figure, QString title, const QString& caption);

private:
    void record();
    void save();

    Figure& figure_;
    QString title_;
    std::optional<RecordedFigure> drawing_;
    Chips* shape_;
    Chips* format_;
    QLabel* preview_ = new QLabel;
    QLabel* outcome_ = makeLabel({}, "caption", Wrap::Yes);
    Task previewing_{nullptr};
    Task writing_{nullptr, Task::Stale::Finish};
};

/// Replaces the characters that some system forbids in a file's name.
QString fileNameFrom(const std::string& name);

/// Asks for a file with this suffix, and suggests a name that is made from the title.
std::optional<Path> askWhereToExport(QWidget* parent, const QString& title, const QString& suffix,
                                     const QString& description);

}  // namespace lexiscope
