#pragma once

#include "views/pages/session.h"
#include "views/widgets/card.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// Shows the first rows and the labels of a labelled file, and lets the user choose its columns.
class ExamplesPanel : public QWidget {
    Q_OBJECT

public:
    explicit ExamplesPanel(Session& session);

    /// `given` holds settings of taskFileDeclaration(), and perhaps "translations".
    void ask(const std::string& source, const Json& given);

Q_SIGNALS:
    /// Carries a patch to the settings that ask() was given.
    void chosen(const Json& changes);

private:
    struct Reading;

    void present(const Reading& reading);

    Session& session_;
    std::string source_;
    Json given_;
    bool translations_ = false;
    std::map<std::string, QComboBox*> choices_;  ///< Keyed by setting name.
    QPushButton* tune_ = nullptr;
    TableFigure* rows_ = new TableFigure(-1);
    TableFigure* labels_ = new TableFigure;
    Card* rowsCard_ = new Card("First rows", rows_);
    Card* labelsCard_ = new Card("Labels", labels_);
};

}  // namespace lexiscope
