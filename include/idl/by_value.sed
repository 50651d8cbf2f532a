# Makes the C methods in a header from widl return structures by value, as in Microsoft's Linux headers. Run with
# sed -E -z.

# In vtables.
s/\* (\(STDMETHODCALLTYPE \*\w+\)\(\n[^\n]*This),\n[^\n]*\*__ret/\1/g

# In the inline functions that call them.
s/\n +\w+ __ret;\n( +return )\*(This->lpVtbl->\w+\(This),&__ret/\n\1\2/g
